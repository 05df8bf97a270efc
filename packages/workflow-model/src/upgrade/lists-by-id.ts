import { isMap, isScalar, isSeq, type Pair, type YAMLMap, type YAMLSeq } from 'yaml';
import { type Edit, extentOf, ownPair, type Rewrite, type Syntax } from './syntax.ts';

interface Entry {
  readonly map: YAMLMap;
  readonly pair: Pair;
  /** The id, as it is written. */
  readonly name: string;
}

/** Turns a top-level list whose items have an `id` into a mapping by id. */
export function keyById(syntax: Syntax, key: string): Rewrite[] {
  const list = syntax.find([key]);
  if (!isSeq(list) || list.items.length === 0) return [];
  const entries = list.items.flatMap((map): Entry[] => {
    const pair = isMap(map) && !map.anchor ? ownPair(map, 'id') : undefined;
    if (!isMap(map) || !pair || !isScalar(pair.value) || pair.value.anchor) return [];
    const { start, end } = extentOf(pair.value);
    const written = syntax.text.slice(start, end);
    return [{ map, pair, name: syntax.isJson ? JSON.stringify(String(pair.value.value)) : written }];
  });
  const edits = list.flow ? inBraces(syntax, list, entries) : inBlock(syntax, list, entries);
  const message = `Made "${key}" a mapping by id.`;
  return [{ at: [key], message, edits: entries.length === list.items.length ? edits : null }];
}

function inBraces(syntax: Syntax, list: YAMLSeq, entries: readonly Entry[]): Edit[] {
  const { start, end } = extentOf(list);
  return [
    { start, end: start + 1, text: '{' },
    ...entries.flatMap((entry) => {
      const open = extentOf(entry.map).start;
      return [{ start: open, end: open, text: `${entry.name}: ` }, ...dropFromBraces(syntax, entry)];
    }),
    { start: end - 1, end, text: '}' },
  ];
}

function inBlock(syntax: Syntax, list: YAMLSeq, entries: readonly Entry[]): Edit[] {
  const { start, end } = extentOf(list);
  const column = syntax.column(start);
  // YAML lets a list have the same indentation as its key, but a mapping must be indented further.
  const deeper = column > syntax.column(extentOf(syntax.tree.contents).start) ? '' : '  ';
  const from = syntax.lineStart(start);
  const lines = [...syntax.plain.slice(from, end).matchAll(/^[^\r\n]/gm)].map(({ index }) => from + index);
  const dashes = lines.filter((line) => syntax.plain.startsWith(`${' '.repeat(column)}-`, line));
  const edits = entries.flatMap((entry, index) => itemEdits(syntax, entry, (dashes[index] ?? 0) + column, deeper));
  const dropped = new Set(edits.filter(({ text }) => text === '').map((edit) => edit.start));
  const indents = deeper ? lines.filter((line) => !dropped.has(line)) : [];
  return [...indents.map((line) => ({ start: line, end: line, text: deeper })), ...edits];
}

function itemEdits(syntax: Syntax, entry: Entry, dash: number, deeper: string): Edit[] {
  const { map, pair, name } = entry;
  const first = extentOf(map).start;
  if (map.flow) return [{ start: dash, end: dash + 1, text: `${name}:` }, ...dropFromBraces(syntax, entry)];
  const isOnDashLine = syntax.lineStart(first) <= dash;
  if (isOnDashLine && pair === map.items[0]) return [{ start: dash, end: extentOf(pair.value).end, text: `${name}:` }];
  const onward = `${syntax.newline}${deeper}${' '.repeat(syntax.column(first))}`;
  const head = isOnDashLine ? { end: first, text: `${name}:${onward}` } : { end: dash + 1, text: `${name}:` };
  return [{ start: dash, ...head }, drop(syntax, extentOf(pair.key).start, extentOf(pair.value).end)];
}

/** Removes a pair from a mapping in braces, with the comma after it, or else the one before. */
function dropFromBraces(syntax: Syntax, { map, pair }: Entry): Edit[] {
  const [{ start }, { end }] = [extentOf(pair.key), extentOf(pair.value)];
  const comma = /^[ \t]*,/.exec(syntax.text.slice(end, extentOf(map).end))?.[0];
  if (comma !== undefined) return [drop(syntax, start, end + comma.length)];
  const previous = map.items[map.items.indexOf(pair) - 1];
  if (!previous) return [drop(syntax, start, end)];
  const earlier = syntax.plain.indexOf(',', extentOf(previous.value).end);
  if (syntax.text.slice(earlier + 1, start).trim() === '') return [{ start: earlier, end, text: '' }];
  return [{ start: earlier, end: earlier + 1, text: '' }, drop(syntax, start, end)];
}

/** Removes a range of text with the spaces after it, or its whole line if that holds nothing else. */
function drop(syntax: Syntax, start: number, end: number): Edit {
  const line = syntax.lineStart(start);
  const [, spaces = '', newline = ''] = /^([ \t]*)(\r\n?|\n)?/.exec(syntax.text.slice(end)) ?? [];
  const isAlone = newline !== '' && syntax.text.slice(line, start).trim() === '';
  return { start: isAlone ? line : start, end: end + spaces.length + (isAlone ? newline.length : 0), text: '' };
}
