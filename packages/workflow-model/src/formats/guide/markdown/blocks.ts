import { asText } from '../../../expressions/evaluate.ts';
import { isJsonList, isJsonObject, type Json } from '../../../values/json.ts';

type Piece = string | false | undefined;

const FENCE = /^ {0,3}(`{3,}|~{3,})/;

export function paragraphs(...pieces: readonly Piece[]): string {
  return pieces.filter(Boolean).join('\n\n');
}

export function heading(level: number, title: string): string {
  return `${'#'.repeat(level)} ${title.trim().replace(/\s+/g, ' ')}`;
}

/** `tool_guide` gives "Tool Guide". */
export function titleOf(key: string): string {
  return key.replaceAll('_', ' ').replace(/(?<=^| )\p{Ll}/gu, (letter) => letter.toUpperCase());
}

/** An author's text. Its headings move beneath the section's, and a fence that it leaves open is closed. */
export function prose(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  let open: string | undefined;
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => {
      const fence = FENCE.exec(line)?.[1];
      if (open === undefined && fence && !line.slice(line.indexOf(fence) + fence.length).includes('`')) open = fence;
      else if (open !== undefined && fence?.startsWith(open) && line.trim() === fence) open = undefined;
      return open === undefined ? line.replace(/^(#{1,4})(?= )/, '##$1') : line;
    });
  return [...lines, ...(open === undefined ? [] : [open])].join('\n');
}

export function labelled(label: string, text: string | undefined): string | undefined {
  const body = prose(text);
  if (!body) return undefined;
  return `**${label}:**${body.includes('\n') ? '\n\n' : ' '}${body}`;
}

export function listItem(marker: string, text: string): string {
  return `${marker} ${text.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length + 1)}`)}`;
}

export function bullets(items: readonly Piece[]): string {
  return items.flatMap((item) => (item ? [listItem('-', prose(item) ?? '')] : [])).join('\n');
}

export function labelledList(label: string, items: readonly string[] = []): string | undefined {
  return items.length > 0 ? `**${label}:**\n\n${bullets(items)}` : undefined;
}

export function code(text: string): string {
  const ticks = ticksAround(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
}

export function codeBlock(text: string): string {
  const fence = ticksAround(text, 3);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

function ticksAround(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

/** Any value, as text and nested lists. */
export function outline(value: Json): string {
  if (isJsonList(value)) return value.map((item) => listItem('-', outline(item))).join('\n');
  if (!isJsonObject(value)) return prose(asText(value)) ?? '';
  return Object.entries(value)
    .map(([key, part]) => {
      const body = outline(part);
      const isBlock = body.includes('\n') || (typeof part === 'object' && part !== null);
      return listItem('-', `**${key}:**${isBlock ? '\n' : ' '}${body}`);
    })
    .join('\n');
}
