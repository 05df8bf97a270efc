import { type DocumentPath, formatPath, type Site } from '../diagnostics/report.ts';
import { escapePattern } from '../escape-pattern.ts';
import type { Json } from '../values/json.ts';
import type { Lines } from './lines.ts';
import type { Tree } from './tree-builder.ts';

/** A value that remembers where each of its parts was written. */
export class Document {
  readonly value: Json;
  readonly #root: Tree;
  readonly #lines: Lines;

  constructor(root: Tree, lines: Lines) {
    this.value = root.value;
    this.#root = root;
    this.#lines = lines;
  }

  /**
   * The position of a value or of its key. If the path does not exist, it is the position of the nearest parent that
   * does.
   */
  locate(path: DocumentPath, part: 'key' | 'value' = 'value'): Site {
    const { tree, exact } = this.#find(path);
    const { line, column } = this.#lines.positionOf(part === 'key' || !exact ? tree.keyOffset : tree.offset);
    return { line, column, path: formatPath(path) };
  }

  /**
   * The position of a reference inside the text at a path. If it cannot be found, as when it is written with escapes,
   * it is the position of the text. A read in an expression knows its `place` in the text, and needs no search.
   */
  locateReference(path: DocumentPath, segments: readonly string[], place?: number): Site {
    if (place !== undefined) return this.locateInText(path, place);
    const { offset, value } = this.#find(path).tree;
    const { text } = this.#lines;
    if (typeof value !== 'string' || text[offset] === '*') return this.locate(path);
    // Search further than the value's length, because indentation makes it longer in the file.
    const written = text.slice(offset, offset + 4 * value.length + 200);
    const names = segments.map(escapePattern).join('\\]?[.[]');
    const start = [`\\$(?:\\{\\s*)?${names}(?!\\w)`, `(?<![\\w.])${names}(?!\\w)`]
      .map((pattern) => written.search(new RegExp(pattern)))
      .find((index) => index >= 0 && written.slice(0, index).replace(/\s+/g, '').length <= value.length);
    return { ...this.#lines.positionOf(offset + (start ?? 0)), path: formatPath(path) };
  }

  /**
   * The position of one character of the text at a path. The file holds the same characters in the same order, with
   * quotes, escapes and indentation between them. With no index, it is the position of the text.
   */
  locateInText(path: DocumentPath, index: number | undefined): Site {
    if (index === undefined) return this.locate(path);
    const { offset, value } = this.#find(path).tree;
    const { text } = this.#lines;
    if (typeof value !== 'string' || text[offset] === '*') return this.locate(path);
    const hasEscapes = text[offset] === '"';
    const end = Math.min(text.length, offset + 20 * value.length + 200);
    let at = /["'|>]/.test(text.charAt(offset)) ? offset : offset - 1;
    for (const character of value
      .slice(0, index + 1)
      .replace(/\s/g, '')
      .split('')) {
      for (at++; at < end && text[at] !== character; at++) {
        if (!hasEscapes || text[at] !== '\\') continue;
        if (text[at + 1] === 'u') {
          at += 5;
          if (Number.parseInt(text.slice(at - 3, at + 1), 16) === character.charCodeAt(0)) break;
        } else if (/[nrt]/.test(text.charAt(at + 1))) at++;
      }
      if (at >= end) return this.locate(path);
    }
    return { ...this.#lines.positionOf(Math.max(at, offset)), path: formatPath(path) };
  }

  /** How the number or boolean at a path was spelled. */
  spelling(path: DocumentPath): string | undefined {
    return this.#find(path).tree.written;
  }

  #find(path: DocumentPath): { tree: Tree; exact: boolean } {
    let tree = this.#root;
    for (const segment of path) {
      // One value may stand for a list of one.
      if (segment === 0 && tree.items === undefined) continue;
      const next = typeof segment === 'number' ? tree.items?.[segment] : tree.fields?.get(segment);
      if (next === undefined) return { tree, exact: false };
      tree = next;
    }
    return { tree, exact: true };
  }
}
