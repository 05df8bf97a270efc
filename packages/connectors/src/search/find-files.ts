import { readdir, stat } from 'node:fs/promises';
import { join, posix, relative, resolve, sep } from 'node:path';
import { BelayError } from '@belay/workflow-model';
import { RE2JS } from 're2js';
import { PARTIAL_PREFIX } from '../file-tools/file-tools.ts';
import { resolveInside } from '../workspace/workspace.ts';

const MOST_FILES = 10_000;
const MOST_ENTRIES = 200_000;
const EVERYTHING = { depth: Number.POSITIVE_INFINITY, seesHidden: false, matches: () => true };

interface Search {
  readonly root: string;
  readonly signal: AbortSignal;
  /** The name to show, by real path, so that a file which is reached twice is searched once. */
  readonly found: Map<string, string>;
  entries: number;
}

/** The regular files that paths, folders and globs name. Throws for a pattern that leads outside the workspace. */
export async function findFiles(
  workspace: string,
  patterns: readonly string[],
  signal: AbortSignal,
): Promise<ReadonlyMap<string, string>> {
  const root = await resolveInside(workspace, '.');
  const search: Search = { root, signal, found: new Map(), entries: 0 };
  for (const pattern of patterns) {
    signal.throwIfAborted();
    // A name such as [id].md means that file, if there is one.
    const real = await resolveInside(root, pattern);
    const stats = await stat(real).catch(() => undefined);
    const glob = stats ? undefined : parseGlob(pattern);
    if (stats?.isFile()) add(search, real, nameOf(root, pattern, real));
    else if (stats?.isDirectory()) await walk(search, pattern, EVERYTHING);
    else if (glob) await walk(search, glob.base, glob);
  }
  return search.found;
}

async function walk(search: Search, base: string, glob: Omit<Glob, 'base'>): Promise<void> {
  const top = await resolveInside(search.root, base);
  const topName = nameOf(search.root, base, top);

  async function visit(folder: string, prefix: string, above: readonly string[]): Promise<void> {
    search.signal.throwIfAborted();
    if (above.length >= glob.depth || above.includes(folder)) return;
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    search.entries += entries.length;
    if (search.entries > MOST_ENTRIES) throw searchTooLarge(`look at more than ${MOST_ENTRIES} names`);
    // Links come last, so that a file goes by its own name.
    entries.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      if (entry.name.startsWith(glob.seesHidden ? PARTIAL_PREFIX : '.')) continue;
      const place = join(folder, entry.name);
      const target = entry.isSymbolicLink() ? await follow(search.root, place) : { real: place, type: entry };
      const path = prefix + entry.name;
      if (target?.type.isDirectory()) await visit(target.real, `${path}/`, [...above, folder]);
      else if (target?.type.isFile() && glob.matches(path)) add(search, target.real, posix.join(topName, path));
    }
  }

  await visit(top, '', []);
}

/** Undefined for a link that leads outside or nowhere. */
function follow(root: string, link: string) {
  return resolveInside(root, link)
    .then(async (real) => ({ real, type: await stat(real) }))
    .catch(() => undefined);
}

function add({ found }: Search, real: string, name: string): void {
  if (!found.has(real)) found.set(real, name);
  if (found.size > MOST_FILES) throw searchTooLarge(`read more than ${MOST_FILES} files`);
}

/** The name to show for a path: as it was written, unless that form leaves the workspace and comes back into it. */
function nameOf(root: string, written: string, real: string): string {
  const parts = relative(root, resolve(root, written)).split(sep);
  return (parts[0] === '..' ? relative(root, real).split(sep) : parts).join('/');
}

/**
 * The error for a search that is too large. Partial results are not returned, because they would look like complete
 * ones.
 */
export function searchTooLarge(excess: string): BelayError {
  return new BelayError('limit_exceeded', `The search would ${excess}. Name fewer under "files".`);
}

export interface Glob {
  /** The folders before the first wildcard. */
  readonly base: string;
  /** How many levels below `base` a match can lie. */
  readonly depth: number;
  /** Wildcards leave out hidden names, unless the glob spells one. */
  readonly seesHidden: boolean;
  /** Takes a path relative to `base`. */
  matches(path: string): boolean;
}

const TOKEN = /(?<=^|[/{,])\*\*(?:\/|$)|\*+|\[[^\]/]+\]|./gsu;

/**
 * Undefined for a plain path. Glob libraries compile to regular expressions that backtrack, and a workflow's patterns
 * have to run in linear time.
 */
function parseGlob(pattern: string): Glob | undefined {
  const first = pattern.search(/[*?[{]/);
  if (first === -1) return undefined;
  const cut = pattern.lastIndexOf('/', first) + 1;
  const rest = pattern.slice(cut);
  const expression = compile(rest, pattern);
  return {
    base: pattern.slice(0, cut),
    depth: rest.includes('**') ? Number.POSITIVE_INFINITY : rest.split('/').length,
    seesHidden: /(?:^|\/)\{?\.|^\{.*,\./.test(rest),
    matches: (path) => expression.matches(path),
  };
}

function compile(glob: string, pattern: string): RE2JS {
  let braces = 0;
  const source = glob.replace(TOKEN, (token, offset: number) => {
    if (token === '**/') return '(?:.*/)?';
    if (token.startsWith('*')) return offset + 2 === glob.length && /(?:^|\/)\*\*$/.test(glob) ? '.*' : '[^/]*';
    if (token === '?') return '[^/]';
    if (token.startsWith('[') && token.endsWith(']'))
      return token.replaceAll('\\', '\\\\').replace(/^\[[!^](.*)\]$/s, '[^$1/]');
    if (token === '{') {
      braces++;
      return '(?:';
    }
    if (token === '}' && braces > 0) {
      braces--;
      return ')';
    }
    return token === ',' && braces > 0 ? '|' : RE2JS.quote(token);
  });
  try {
    return RE2JS.compile(source, RE2JS.DOTALL);
  } catch {
    throw new BelayError('invalid_arguments', `"${pattern}" is not a valid glob. Check its braces and brackets.`);
  }
}
