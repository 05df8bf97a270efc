import { visit } from 'jsonc-parser';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  type YAMLMap,
} from 'yaml';
import type { DocumentPath } from '../diagnostics/report.ts';
import { looksLikeJson } from '../document/parse-json.ts';

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** One thing that an upgrade does, as edits of the text, so that all else stays byte for byte. */
export interface Rewrite {
  readonly at: DocumentPath;
  readonly message: string;
  /** Null if it has to be done by hand. */
  readonly edits: readonly Edit[] | null;
}

/** A document's text with the extent of each of its parts. JSON without its comments is YAML, so one tree serves both. */
export class Syntax {
  readonly text: string;
  readonly isJson: boolean;
  readonly newline: string;
  readonly tree: Document;
  /** The comments of a JSON document. Unlike YAML's comments, they are not in the tree. */
  readonly jsonComments: string[] = [];
  /** The text that the tree was parsed from, which has the same offsets. */
  readonly plain: string;

  constructor(text: string) {
    this.text = text;
    this.isJson = looksLikeJson(text);
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    const blanks: Edit[] = [];
    const onComment = (start: number, length: number): void => {
      const comment = text.slice(start, start + length);
      this.jsonComments.push(comment);
      blanks.push({ start, end: start + length, text: comment.replace(/[^\r\n]/g, ' ') });
    };
    if (this.isJson) visit(text, { onComment }, { allowTrailingComma: true });
    this.plain = applyEdits(text, blanks).replace(/\r(?!\n)/g, '\n');
    this.tree = parseDocument(this.isJson ? this.plain.replaceAll('\t', ' ') : this.plain, { uniqueKeys: false });
  }

  /** The node at a path, where it is written: through aliases and merge keys. */
  find(path: DocumentPath): Node | undefined {
    return path.reduce<Node | undefined>((node, segment) => {
      if (typeof segment === 'string') return this.resolve(this.pairOf(node, segment)?.value);
      // One value may stand for a list of one.
      return isSeq(node) ? this.resolve(node.items[segment]) : node;
    }, this.resolve(this.tree.contents));
  }

  pairOf(holder: Node | undefined, key: string): Pair | undefined {
    if (!isMap(holder)) return undefined;
    const merged = this.resolve(ownPair(holder, '<<')?.value);
    const sources = isSeq(merged) ? merged.items : [merged];
    return ownPair(holder, key) ?? sources.map((source) => this.pairOf(this.resolve(source), key)).find(Boolean);
  }

  resolve(node: unknown): Node | undefined {
    if (isAlias(node)) return node.resolve(this.tree);
    return isNode(node) ? node : undefined;
  }

  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.plain.lastIndexOf('\n', offset - 1) + 1;
  }

  column(offset: number): number {
    return offset - this.lineStart(offset);
  }

  word(text: string): string {
    return this.isJson ? JSON.stringify(text) : text;
  }
}

export function keyOf({ key }: Pair): string {
  return isScalar(key) ? (key.source ?? String(key.value)) : '';
}

export function ownPair(map: YAMLMap, key: string): Pair | undefined {
  return map.items.find((pair) => keyOf(pair) === key);
}

export function extentOf(node: unknown): Omit<Edit, 'text'> {
  const range = isNode(node) ? node.range : undefined;
  return { start: range?.[0] ?? 0, end: range?.[1] ?? 0 };
}

/** Applies edits to a text. Several aliases can lead to the same place, so duplicate edits are made only once. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const distinct = new Map(edits.map((edit) => [JSON.stringify([edit.start, edit.end, edit.text]), edit]));
  let [result, done] = ['', 0];
  for (const edit of [...distinct.values()].toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, edit.start) + edit.text;
    done = Math.max(done, edit.end);
  }
  return result + text.slice(done);
}
