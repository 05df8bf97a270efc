import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import type { DocumentPath, Problem } from '@belay/workflow-model';
import { complain, type FileReading } from './file-reading.ts';

/**
 * Replaces `${NAME}`, `${NAME:-default}`, `${env:NAME}` and the editors' own variables. `$${` is a literal `${`.
 * What is put in is never expanded again. `key` names the entry of `env` or `headers` that the text belongs to.
 */
export function expandVariables(file: FileReading, text: string, path: DocumentPath, key?: string): string {
  return text.replace(/\$\$\{|\$\{([^{}]*)\}/g, (written, body: string | undefined) => {
    if (body === undefined) return '${';
    const value = editorVariable(file, body) ?? environmentVariable(file, body, key);
    if (typeof value === 'string') return value;
    if (file.needsVariables) complain(file, path, value);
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
  if (name === undefined) {
    return {
      code: 'bad_variable',
      message: body.startsWith('input:')
        ? 'Belay cannot ask for an ${input:...} value as an editor does.'
        : 'This ${...} names no environment variable.',
      hint: 'Write ${NAME} or ${NAME:-default}. For a literal "${", write "$${".',
    };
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
