import { Document, isMap, isNode, isScalar, isSeq, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { type DocumentPath, formatPath } from '../../diagnostics/report.ts';
import { keyOf, ownPair } from '../syntax.ts';

export interface Note {
  readonly at: DocumentPath;
  readonly kind: 'changed' | 'not_carried';
  readonly message: string;
}

/** The notes that a conversion makes for the user, and the text of what it could not carry over. */
export interface ConversionLog {
  readonly notes: Note[];
  readonly leftovers: string[];
}

/**
 * A part of the old layout. Values that are taken from it keep their comments, and whatever is left is reported as not
 * carried over.
 */
export class OldPart {
  readonly node: unknown;
  readonly at: DocumentPath;
  readonly #log: ConversionLog;

  constructor(node: unknown, at: DocumentPath, log: ConversionLog) {
    this.node = node;
    this.at = at;
    this.#log = log;
  }

  get keys(): string[] {
    return isMap(this.node) ? this.node.items.map(keyOf) : [];
  }

  get text(): string | undefined {
    const { node } = this;
    return isScalar(node) && node.value !== null ? node.toString() : undefined;
  }

  /** One value may stand for a list of one. */
  get items(): OldPart[] {
    const items = isSeq(this.node) ? this.node.items : isMap(this.node) || this.text ? [this.node] : [];
    return items.map((item, index) => new OldPart(item, [...this.at, index], this.#log));
  }

  /** Whether a flag is on. A value that cannot be read counts as on, so that a typo never turns a safeguard off. */
  get isSet(): boolean {
    return this.text !== undefined && !/^(false|no|n|off|0|)$/i.test(this.text.trim());
  }

  get(key: string): OldPart {
    return new OldPart(this.pair(key)?.value, [...this.at, key], this.#log);
  }

  pair(key: string): Pair | undefined {
    return isMap(this.node) ? ownPair(this.node, key) : undefined;
  }

  take(key: string): OldPart {
    const [part, pair] = [this.get(key), this.pair(key)];
    if (pair && isMap(this.node)) this.node.items.splice(this.node.items.indexOf(pair), 1);
    return part;
  }

  /** Takes a key's value if it is text. Any other value stays, and is reported as not carried over. */
  takeText(key: string): string | undefined {
    return isScalar(this.get(key).node) ? this.take(key).text : undefined;
  }

  set(key: string, value: unknown): void {
    const pair = this.pair(key);
    if (pair) pair.value = nodeOf(value);
    else if (isMap(this.node)) this.node.items.push(new Pair(new Scalar(key), nodeOf(value)));
  }

  changed(message: string): void {
    this.#log.notes.push({ at: this.at, kind: 'changed', message });
  }

  /** Takes out every key but these. */
  keepOnly(known: readonly string[] = []): void {
    if (!isMap(this.node)) return this.leave();
    for (const key of this.keys) if (!known.includes(key)) this.take(key).leave();
  }

  leave(): void {
    if (!isNode(this.node) || (isScalar(this.node) && this.text === undefined)) return;
    const message = 'Not carried over: a guide has no place for it. It is in a comment at the end.';
    this.#log.notes.push({ at: this.at, kind: 'not_carried', message });
    const holder = new Document(mappingOf({ [formatPath(this.at)]: this.node }));
    this.#log.leftovers.push(holder.toString({ lineWidth: 0 }).trimEnd());
  }
}

export function mappingOf(fields: Readonly<Record<string, unknown>>): YAMLMap {
  const map = new YAMLMap();
  for (const [key, value] of Object.entries(fields)) {
    if (value !== undefined) map.items.push(new Pair(new Scalar(key), nodeOf(value)));
  }
  return map;
}

function nodeOf(value: unknown): Node {
  if (isNode(value)) return value;
  if (!Array.isArray(value)) return new Scalar(value);
  const list = new YAMLSeq();
  list.items = value.map(nodeOf);
  return list;
}

/** Puts the comments before some nodes ahead of the one that takes their place. */
export function passComments(replacement: unknown, ...nodes: unknown[]): void {
  if (!isNode(replacement)) return;
  const owners = [...nodes, replacement].filter(isNode).filter((node) => node.commentBefore);
  const comment = owners.map((node) => node.commentBefore).join('\n');
  for (const node of owners) node.commentBefore = null;
  replacement.commentBefore = comment || null;
}
