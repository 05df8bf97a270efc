import type { Diagnostic } from './diagnostics/diagnostic.ts';

/** The one type that Belay throws on purpose. Its message is fit to show, and each protocol maps its code once. */
export class BelayError extends Error {
  override readonly name = 'BelayError';
  readonly code: string;
  readonly diagnostics: readonly Diagnostic[];

  constructor(code: string, message: string, details: { diagnostics?: readonly Diagnostic[]; cause?: unknown } = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.diagnostics = details.diagnostics ?? [];
  }
}

/**
 * The message of anything thrown. When a connection to several addresses fails, the reasons are in the nested errors.
 */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
