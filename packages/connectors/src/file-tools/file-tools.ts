import type { CallOutcome } from '@belay/engine';
import { type CallRequest, FILE_TOOLS } from '@belay/runtime';
import { asText, BelayError, errorCode, messageOf } from '@belay/workflow-model';
import { STOPPED } from '../failure.ts';
import { limitResult, resultTooLarge } from '../results/result-limit.ts';
import { builtInServer } from '../tools/built-in-server.ts';
import type { ToolServer } from '../tools/tool-server.ts';
import { workspaceOf } from '../workspace/workspace.ts';
import type { FileContext, FileTool } from './file-tool.ts';
import { listFiles } from './list-files.ts';
import { readFile } from './read-file.ts';
import { writeFile } from './write-file.ts';

/** Node's own messages are not used, because they show where the workspace lies on the host. */
const PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist in the workspace. list_files shows what does',
  ENOTDIR: 'has a file where a folder should be',
  EEXIST: 'has a file where a folder should be',
  EACCES: 'may not be used by the account that Belay runs under',
  ENAMETOOLONG: 'has a name that is too long',
  ENOSPC: 'could not be written, because the disk is full',
};

export function createFileTools(workspace: string, resultBytes: number): ToolServer {
  return builtInServer(FILE_TOOLS, [readFile, writeFile, listFiles], (tool, { namespace }) => {
    const context = { root: workspaceOf(workspace, namespace), resultBytes };
    return { kind: 'prepared', policy: { annotatedSafe: true }, send: (request) => send(tool, request, context) };
  });
}

/** Once begun, a call runs to its end: its true outcome is worth more than the moment that stopping would save. */
async function send(tool: FileTool, request: CallRequest, context: FileContext): Promise<CallOutcome> {
  const source = `The tool "${FILE_TOOLS}.${tool.name}"`;
  if (request.signal.aborted) return STOPPED;
  try {
    return limitResult(await tool.run(request.arguments, context), source, context.resultBytes);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'limit_exceeded') return resultTooLarge(source, context.resultBytes);
    const message =
      error instanceof BelayError || code === undefined
        ? messageOf(error)
        : `"${asText(request.arguments.path ?? '.')}" ${PROBLEMS[code] ?? `could not be used (${code})`}.`;
    return { kind: 'error', code: 'tool_error', message };
  }
}
