type Log = (fields: Readonly<Record<string, unknown>>, message: string) => void;

export abstract class Logger {
  abstract readonly debug: Log;
  abstract readonly info: Log;
  abstract readonly warn: Log;
  abstract readonly error: Log;
}
