import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import {
  type Checking,
  type DocumentPath,
  errorCode,
  type Problem,
  type ReadResult,
  readDocument,
} from '@belay/workflow-model';
import type { Environment } from './environment.ts';
import type { Secrets } from './secrets.ts';

/** The context for reading the entries of belay.yaml, or of a file that it imports. */
export interface FileReading {
  readonly checking: Checking;
  readonly folder: string;
  readonly workspaceFolder: string;
  readonly env: Environment;
  /** False for commands that start no server: a variable that is not set then stays as it was written. */
  readonly needsVariables: boolean;
  readonly secrets: Secrets;
}

/** Reports an error at an entry's value, or at its key. */
export function reportProblem({ checking }: FileReading, at: DocumentPath, problem: Problem, part?: 'key'): undefined {
  checking.report.error(checking.document.locate(at, part), problem);
}

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EISDIR: 'is a folder, not a file',
  EACCES: 'may not be read by this user',
};

/** `unreadable` is the reason, worded to follow the file's name in a sentence. */
export function readSettingsFile(file: string): ReadResult | { readonly unreadable: string } {
  const bytes = readBytes(file);
  return 'unreadable' in bytes ? bytes : readDocument(bytes, { file });
}

export function readBytes(file: string): Uint8Array | { readonly unreadable: string } {
  try {
    return readFileSync(file);
  } catch (error) {
    const code = errorCode(error) ?? 'unknown error';
    return { unreadable: REASONS[code] ?? `cannot be read (${code})` };
  }
}

/** No shell has seen these paths, so `~` is expanded here. */
export function resolvePath(folder: string, path: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path);
}

/**
 * Replaces `${NAME}`, `${NAME:-default}`, `${env:NAME}` and the editors' own variables. `$${` is a literal `${`.
 * What is put in is never expanded again. `key` names the entry of `env` or `headers` that the text belongs to.
 */
export function expandVariables(file: FileReading, text: string, path: DocumentPath, key?: string): string {
  return text.replace(/\$\$\{|\$\{([^{}]*)\}/g, (written, body: string | undefined) => {
    if (body === undefined) return '${';
    const value = editorVariable(file, body) ?? environmentVariable(file, body, key);
    if (typeof value === 'string') return value;
    if (file.needsVariables) reportProblem(file, path, value);
    return written;
  });
}

function editorVariable({ workspaceFolder }: FileReading, name: string): string | undefined {
  if (name === 'workspaceFolder' || name === 'workspaceRoot') return workspaceFolder;
  if (name === 'workspaceFolderBasename') return basename(workspaceFolder);
  if (name === 'userHome') return homedir();
  return name === 'pathSeparator' || name === '/' ? sep : undefined;
}

function environmentVariable({ env, secrets }: FileReading, body: string, key: string | undefined): string | Problem {
  const [, name, fallback] = /^\s*(?:env:)?([A-Za-z_]\w*)\s*(?::-(.*))?$/s.exec(body) ?? [];
  if (body.startsWith('input:')) {
    const message = `Belay cannot ask for \${${body}} as an editor does.`;
    const hint = 'Write ${env:NAME} in its place and set that variable, or define the server in belay.yaml.';
    return { code: 'bad_variable', message, hint };
  }
  if (name === undefined) {
    const hint = 'Write ${NAME} or ${NAME:-default}. For a literal "${", write "$${".';
    return { code: 'bad_variable', message: 'This ${...} names no environment variable.', hint };
  }
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  if (fallback !== undefined && !value) {
    secrets.addVariable(name, fallback);
    return fallback;
  }
  if (value === undefined) {
    const hint = `Set it, or give a default: \${${name}:-value}.`;
    return { code: 'missing_variable', message: `The environment variable ${name} is not set.`, hint };
  }
  secrets.addVariable(name, value, key);
  return value;
}
