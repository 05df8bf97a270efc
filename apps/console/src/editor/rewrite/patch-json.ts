import { isJsonList, isJsonObject, type Json, jsonEquals, ownField } from '@belay/workflow-model';
import { applyEdits, createScanner, type Edit, type Node, parseTree, visit } from 'jsonc-parser';
import { align } from './align.ts';

/** A value this short, such as a position, goes on one line. */
const SHORT = 60;

/** Changes only the values that differ, so that comments and layout stay. */
export function patchJson(text: string, before: Json, after: Json): string {
  const edits: Edit[] = [];
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const put = (offset: number, length: number, content: string) => void edits.push({ offset, length, content });
  const indentAt = (offset: number) =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  const print = (value: Json, indent: string) => {
    const tall = JSON.stringify(value, null, unit);
    return tall.length < SHORT ? tall.replace(/\n\s*/g, ' ') : tall.replaceAll('\n', newline + indent);
  };

  function patch(node: Node, old: Json | undefined, value: Json): void {
    if (jsonEquals(old, value)) return;
    const children = node.children ?? [];
    if (isJsonObject(old) && isJsonObject(value)) {
      const keys = children.map((pair) => String(pair.children?.[0]?.value));
      const added = Object.entries(value).filter(([key]) => !Object.hasOwn(old, key));
      const parts = keys.map((key) => [ownField(old, key), ownField(value, key)] as const);
      const entries = added.map(([key, part]) => [`${JSON.stringify(key)}: `, part] as const);
      splice(node, parts, entries);
    } else if (isJsonList(old) && isJsonList(value)) {
      const { fates, added } = align(old, value);
      const parts = fates.map((fate, index) => [old[index], fate] as const);
      const entries = added.map((part) => ['', part] as const);
      splice(node, parts, entries);
    } else {
      put(node.offset, node.length, print(value, indentAt(node.offset)));
    }
  }

  function splice(
    { offset, length, children = [] }: Node,
    parts: readonly (readonly [old: Json | undefined, value: Json | undefined])[],
    added: readonly (readonly [label: string, value: Json])[],
  ): void {
    const lastKept = parts.findLastIndex(([, value]) => value !== undefined);
    children.forEach((child, index) => {
      const [old, value] = parts[index] ?? [];
      const end = child.offset + child.length;
      const comma = commaAfter(text, end);
      if (value === undefined) put(spaceBefore(text, child.offset), end - spaceBefore(text, child.offset), '');
      else patch(child.type === 'property' ? (child.children?.[1] ?? child) : child, old, value);
      const wantsComma = value !== undefined && (index < lastKept || added.length > 0);
      if (wantsComma && comma === undefined) put(end, 0, ',');
      if (!wantsComma && comma !== undefined) put(comma, 1, '');
    });
    if (added.length === 0) return;
    const close = offset + length - 1;
    const outer = indentAt(offset);
    const isTall = text.slice(offset, close).includes('\n');
    const lines = added.map(([label, value]) =>
      isTall || children.length === 0
        ? newline + outer + unit + label + print(value, outer + unit)
        : ` ${label}${JSON.stringify(value)}`,
    );
    put(spaceBefore(text, close, true), 0, lines.join(',') + (!isTall && children.length === 0 ? newline + outer : ''));
  }

  const root = parseTree(text, [], { allowTrailingComma: true });
  if (root) patch(root, before, after);
  return applyEdits(text, edits);
}

export function jsonComments(text: string): string[] {
  const comments: string[] = [];
  visit(text, { onComment: (offset, length) => void comments.push(text.slice(offset, offset + length)) });
  return comments;
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Where the white space before a place starts. The line break that ends a comment is left alone unless asked for. */
function spaceBefore(text: string, offset: number, evenAfterComment = false): number {
  let start = offset;
  while (/\s/.test(text.charAt(start - 1))) start--;
  const mayEndComment = text.slice(text.lastIndexOf('\n', start - 1) + 1, start).includes('//');
  return mayEndComment && !evenAfterComment ? offset : start;
}
