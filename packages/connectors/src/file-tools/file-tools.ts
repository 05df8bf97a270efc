import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { CallOutcome } from '@belay/engine';
import { type CallRequest, FILE_TOOLS, type ToolDescription } from '@belay/runtime';
import { asText, BelayError, decodeText, errorCode, type JsonObject, messageOf } from '@belay/workflow-model';
import { z } from 'zod';
import { STOPPED } from '../failure.ts';
import type { Intake } from '../intake.ts';
import { limitResult, resultTooLarge } from '../results/call-result.ts';
import { builtInServer, describeBadArguments, jsonSchemaOf, textArgument } from '../tools/built-in-server.ts';
import type { ToolServer } from '../tools/tool-server.ts';
import { resolveInside, workspaceOf } from '../workspace/workspace.ts';

interface FileContext {
  /** The caller's workspace, which may not exist yet. */
  readonly root: string;
  readonly resultBytes: number;
  readonly intake: Intake;
}

interface FileTool {
  readonly name: string;
  describe(): ToolDescription;
  run(args: JsonObject, context: FileContext): Promise<JsonObject>;
}

interface Definition<Input, Output> {
  readonly name: string;
  readonly description: string;
  readonly annotations: JsonObject;
  readonly input: z.ZodType<Input>;
  readonly output: z.ZodType<Output>;
  run(input: Input, context: FileContext): Promise<Output>;
}

const pathArgument = textArgument.describe('Relative to the workspace');

function defineFileTool<Input, Output extends JsonObject>(definition: Definition<Input, Output>): FileTool {
  const { name, description, annotations, input, output } = definition;
  return {
    name,
    describe: () => ({
      name,
      description,
      inputSchema: jsonSchemaOf(input, 'input'),
      outputSchema: jsonSchemaOf(output, 'output'),
      annotations: { ...annotations, openWorldHint: false },
    }),
    run(args, context) {
      const parsed = input.safeParse(args);
      if (parsed.success) return definition.run(parsed.data, context);
      return Promise.reject(new BelayError('invalid_arguments', describeBadArguments(name, parsed.error)));
    },
  };
}

const readFile = defineFileTool({
  name: 'read_file',
  description: 'Reads a UTF-8 text file in the workspace.',
  annotations: { readOnlyHint: true },
  input: z.object({ path: pathArgument }),
  output: z.object({ path: z.string(), content: z.string(), size: z.int().describe('In bytes') }),
  async run({ path }, { root, resultBytes, intake }) {
    const file = await resolveInside(root, path);
    const stats = await fs.stat(file);
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) throw new BelayError('not_a_file', `"${path}" is not a file. For a folder, use list_files.`);
    if (stats.size > resultBytes) throw new BelayError('limit_exceeded', `"${path}" is too large.`);
    using reading = intake.read(stats);
    await reading.update(stats.size);
    const bytes = await fs.readFile(file);
    const { text, fault } = decodeText(bytes);
    if (fault) {
      const message = `"${path}" is not UTF-8 text, or UTF-16 with a byte-order mark. If it is text, save it as UTF-8.`;
      throw new BelayError('not_text', message);
    }
    return { path, content: text, size: bytes.length };
  },
});

/** Marks a file that is still being written, or whose writer was killed. */
export const PARTIAL_PREFIX = '.belay-partial-';

const writeFile = defineFileTool({
  name: 'write_file',
  description: 'Writes a text file in the workspace, whole or not at all, and makes its folders.',
  annotations: { readOnlyHint: false, idempotentHint: true, destructiveHint: true },
  input: z.object({ path: pathArgument, content: textArgument }),
  output: z.object({ path: z.string(), size: z.int().describe('In bytes'), success: z.boolean() }),
  async run({ path, content }, { root }) {
    if (!content.isWellFormed()) {
      const advice = 'It may have been cut in the middle of a character.';
      throw new BelayError(
        'not_text',
        `The content holds half of a surrogate pair, which UTF-8 cannot store. ${advice}`,
      );
    }
    await makeFolders(root);
    const file = await resolveInside(root, path);
    const existing = await fs.stat(file).catch(() => undefined);
    if (path.endsWith('/') || existing?.isFile() === false) {
      throw new BelayError('not_a_file', `"${path}" is not a file. Give the path of the file to write.`);
    }
    await makeFolders(dirname(file));
    await replace(file, content, existing?.mode);
    return { path, size: Buffer.byteLength(content), success: true };
  },
});

async function replace(file: string, content: string, mode: number | undefined): Promise<void> {
  const partial = join(dirname(file), PARTIAL_PREFIX + randomUUID());
  const handle = await fs.open(partial, 'wx');
  try {
    try {
      if (mode !== undefined) await handle.chmod(mode & 0o777);
      await handle.writeFile(content);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await fs.rename(partial, file);
  } catch (error) {
    await fs.rm(partial, { force: true });
    throw error;
  }
  await syncFolder(dirname(file));
}

/** A new name survives a power cut only once the folder that holds it is synced. */
async function makeFolders(folder: string): Promise<void> {
  const firstMade = await fs.mkdir(folder, { recursive: true });
  if (firstMade === undefined) return;
  for (let made = folder; made.length >= firstMade.length; made = dirname(made)) await syncFolder(dirname(made));
}

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const handle = await fs.open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

const listFiles = defineFileTool({
  name: 'list_files',
  description: 'Lists the files and folders directly inside a folder of the workspace.',
  annotations: { readOnlyHint: true },
  input: z.object({ path: pathArgument.default('.') }),
  output: z.object({
    path: z.string(),
    files: z.array(z.object({ name: z.string(), size: z.int().describe('In bytes') })),
    directories: z.array(z.string()),
  }),
  async run({ path }, { root }) {
    await fs.mkdir(root, { recursive: true });
    const folder = await resolveInside(root, path);
    const entries = (await fs.readdir(folder, { withFileTypes: true }))
      .filter(({ name }) => !name.startsWith(PARTIAL_PREFIX))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1));
    const files: { name: string; size: number }[] = [];
    const directories: string[] = [];
    for (const entry of entries) {
      const place = join(folder, entry.name);
      // Left out: a link that leads outside or nowhere, and a file that was removed meanwhile.
      const real = entry.isSymbolicLink() ? resolveInside(root, place) : Promise.resolve(place);
      const stats = await real.then((target) => fs.stat(target)).catch(() => undefined);
      if (stats?.isFile()) files.push({ name: entry.name, size: stats.size });
      else if (stats?.isDirectory()) directories.push(entry.name);
    }
    return { path, files, directories };
  },
});

/** Node's own messages are not used, because they show where the workspace lies on the host. */
const PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist in the workspace. list_files shows what does',
  ENOTDIR: 'has a file where a folder should be',
  EEXIST: 'has a file where a folder should be',
  EACCES: 'may not be used by the account that Belay runs under',
  ENAMETOOLONG: 'has a name that is too long',
  ENOSPC: 'could not be written, because the disk is full',
};

export function createFileTools(workspace: string, resultBytes: number, intake: Intake): ToolServer {
  return builtInServer(FILE_TOOLS, [readFile, writeFile, listFiles], (tool, { namespace }) => {
    const context = { root: workspaceOf(workspace, namespace), resultBytes, intake };
    return { kind: 'prepared', policy: { annotatedSafe: true }, send: (request) => send(tool, request, context) };
  });
}

/** A call that has begun ignores an abort. It ends quickly anyway, and stopping it would leave its outcome unknown. */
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
