import { statSync } from 'node:fs';
import { errorCode, messageOf } from '@belay/workflow-model';
import type { Failure } from '../../failure.ts';
import type { ServerContext } from '../server-context.ts';

export function startFailure(
  server: ServerContext,
  settings: { command: string; cwd: string },
  error: unknown,
): Failure {
  const start = `The server "${server.name}" cannot start:`;
  const refused = (problem: string): Failure => ({
    kind: 'refused',
    code: 'server_command_missing',
    message: `${start} ${problem}, or correct ${server.definedAt}.`,
  });
  const code = errorCode(error);
  switch (code) {
    case 'ENOENT':
    case 'ENOTDIR':
      // The system gives the same error for a missing working directory as for a missing command.
      return isFolder(settings.cwd)
        ? refused(`the command "${settings.command}" was not found. Install it`)
        : refused(`the folder "${settings.cwd}", where "${settings.command}" should run, does not exist. Make it`);
    case 'EACCES':
    case 'ENOEXEC':
      return refused(`the command "${settings.command}" is not executable. Make it so`);
    case 'ERR_INVALID_ARG_VALUE':
      // Node's message would quote the value, which may be a secret.
      return refused(
        'its command is empty, or it has a NUL character in its arguments or environment. Check its variables',
      );
    default:
      return { kind: 'not_sent', message: `${start} ${code ?? messageOf(error)}.` };
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
