import { readFile, stat } from 'node:fs/promises';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { BelayError, decodeText, type JsonObject } from '@belay/workflow-model';
import MiniSearch from 'minisearch';
import { z } from 'zod';
import { describeBadArguments } from '../tools/built-in-server.ts';
import { findFiles, searchTooLarge } from './find-files.ts';
import { bestLine, isPrefix, termsOf } from './terms.ts';

const MOST_BYTES = 64 * 2 ** 20;
const DEFAULT_RESULTS = 10;

const FILES = 'must be a path or a glob, or a list of at most 10000';
const COUNT = 'must be a whole number from 1 up';
const argumentsSchema = z.object({
  query: z.union([z.string().max(1000, 'must be at most 1000 characters'), z.number()], 'must be text'),
  files: z.union([z.string(), z.array(z.string()).max(10_000, FILES)], FILES).nullish(),
  max_results: z.coerce.number(COUNT).int(COUNT).min(1, COUNT).nullish(),
});

/** Ranks whole files, and shows the best line of each. Throws a `BelayError`. */
export async function searchFiles(args: JsonObject, root: string, signal: AbortSignal): Promise<JsonObject> {
  const parsed = argumentsSchema.safeParse(args);
  if (!parsed.success) throw new BelayError('invalid_arguments', describeBadArguments('file_search', parsed.error));
  const query = String(parsed.data.query);
  const wanted = new Set(termsOf(query, 'query'));
  const index = indexFor(wanted);
  const texts = new Map<string, string>();
  const misencoded: string[] = [];
  let bytesRead = 0;
  for (const [real, name] of await findFiles(root, [parsed.data.files ?? '.'].flat(), signal)) {
    signal.throwIfAborted();
    const { text, bytes, isMisencoded } = await readText(real);
    bytesRead += bytes;
    if (bytesRead > MOST_BYTES) throw searchTooLarge(`read more than ${MOST_BYTES / 2 ** 20} MiB`);
    if (isMisencoded) misencoded.push(name);
    if (text === undefined || texts.has(name)) continue;
    texts.set(name, text);
    index.add({ id: name, text });
  }

  const matches = index
    .search(query, { tokenize: () => [...wanted], prefix: isPrefix })
    .toSorted((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1));
  const results: JsonObject[] = [];
  for (const { id, score, terms } of matches.slice(0, parsed.data.max_results ?? DEFAULT_RESULTS)) {
    // Let other work run, because the worker renews its leases on this thread.
    await yieldToEventLoop(undefined, { signal });
    const file = String(id);
    results.push({ file, score: Number(score.toPrecision(4)), ...bestLine(texts.get(file) ?? '', terms) });
  }
  const found = { query, results, total: matches.length, searched_files: texts.size };
  return misencoded.length === 0 ? found : { ...found, misencoded_files: misencoded };
}

/** The index serves one query, so it keeps only the terms that this query can match. */
function indexFor(wanted: ReadonlySet<string>): MiniSearch<{ id: string; text: string }> {
  const prefixes = [...wanted].filter(isPrefix);
  return new MiniSearch({
    fields: ['text'],
    tokenize: (text) => termsOf(text, 'text'),
    processTerm: (term) => (wanted.has(term) || prefixes.some((prefix) => term.startsWith(prefix)) ? term : null),
  });
}

const LARGEST_FILE = 2 * 2 ** 20;
/** Control characters mark a file as binary. White space, backspace and escape do not, because logs hold them. */
// oxlint-disable-next-line no-control-regex -- they are what it looks for
const BINARY = /[^\P{Cc}\t-\r\b\u001b\u007f-\u009f]/u;

interface FileText {
  /** Missing if the file is binary, misencoded, too large, unreadable or gone. */
  readonly text?: string;
  /** The file looks like text, but is neither UTF-8 nor UTF-16 with a byte-order mark. */
  readonly isMisencoded?: boolean;
  /** How many bytes were read. */
  readonly bytes: number;
}

async function readText(file: string): Promise<FileText> {
  const content = await stat(file)
    .then(({ size }) => (size > LARGEST_FILE ? undefined : readFile(file)))
    .catch(() => undefined);
  if (content === undefined) return { bytes: 0 };
  const bytes = content.length;
  const { text, fault } = decodeText(content);
  if (BINARY.test(text.slice(0, 8192))) return { bytes };
  return fault ? { isMisencoded: true, bytes } : { text, bytes };
}
