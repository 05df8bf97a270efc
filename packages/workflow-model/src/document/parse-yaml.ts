import {
  type AliasEvent,
  CORE_SCHEMA,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from 'js-yaml';
import { spend } from '../values/work.ts';
import { overLimit, tooDeep, tooManyValues } from './limits.ts';
import { lineAt } from './lines.ts';
import { type Tree, type TreeBuilder, WORK_PER_VALUE } from './tree-builder.ts';
import { explainYamlError } from './yaml-syntax.ts';

/**
 * Characters that the parser refuses even inside quotes. It is given a copy in which they are replaced, with the same
 * offsets, and values are then read from the original.
 */
const UNPRINTABLE = /[[\p{Cc}\p{Cs}\ufffe\uffff]--[\t\n\r]]{1,1000}/gv;
const PLAIN_TAGS = /^!(?:!(?:str|int|float|bool|null|seq|map|merge|timestamp))?$/;

/** The size that a tree would have if its aliases were written out. */
interface Extent {
  values: number;
  characters: number;
  height: number;
}

export function parseYamlText(text: string, builder: TreeBuilder): void {
  const reader = new EventReader(text, builder);
  for (const event of readEvents(text, builder)) reader.read(event);
}

function readEvents(text: string, builder: TreeBuilder): Event[] {
  const { limits } = builder.rules;
  const standIn = text.replace(UNPRINTABLE, (run) => '\ufffd'.repeat(run.length));
  // The parser lists every event before the builder sees one, and has no limit but `maxDepth`. It reads that number at
  // each node, so a number that counts its readings can stop it. Both limits are loose, since the parser counts levels
  // differently and looks at two or three nodes for one value. The builder enforces the exact ones.
  let nodesLeft = 3 * limits.values + 1000;
  const valueOf = () => {
    spend(10);
    return --nodesLeft < 0 ? 0 : limits.nesting + 4;
  };
  try {
    return parseEvents(standIn, { maxDepth: Object.assign(0, { valueOf }) });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = Math.min(error.mark?.position ?? 0, text.length);
    if (nodesLeft < 0) return builder.stop(offset, tooManyValues(limits));
    if (error.reason.includes('maxDepth')) return builder.stop(offset, tooDeep(limits));
    const line = (error.mark?.line ?? 0) + 1;
    return builder.stop(offset, explainYamlError(error.reason, lineAt(text, line) ?? '', lineAt(text, line - 1) ?? ''));
  }
}

class EventReader {
  readonly #text: string;
  readonly #builder: TreeBuilder;
  readonly #anchors = new Map<string, { tree: Tree; extent: Extent }>();
  readonly #open: { anchor: string | undefined; extent: Extent }[] = [];
  readonly #repeated = { values: 0, characters: 0 };
  /** An empty value has no offset of its own, so it takes that of what came before. */
  #offset = 0;

  constructor(text: string, builder: TreeBuilder) {
    this.#text = text;
    this.#builder = builder;
  }

  read(event: Event): void {
    if (event.type === EVENT_ID.SCALAR) this.#scalar(event);
    else if (event.type === EVENT_ID.ALIAS) this.#alias(event);
    else if (event.type === EVENT_ID.POP) this.#close();
    else if (event.type !== EVENT_ID.DOCUMENT) this.#collection(event);
  }

  #scalar(event: ScalarEvent): void {
    // A closing `---` starts a second document that holds nothing.
    if (event.valueStart < 0 && this.#builder.depth === 0) return;
    const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
    const tag = this.#begin(event, event.valueStart < 0 ? this.#offset : event.valueStart - (quoted ? 1 : 0));
    const source = getScalarValue(this.#text, event);
    const plain = tag === undefined ? event.style === SCALAR_STYLE.PLAIN : tag !== '!!str' && tag !== '!';
    const extent = { values: 1, characters: source.length, height: 0 };
    if (this.#builder.expectsKey) {
      this.#builder.key(source, this.#offset, plain && source === '<<');
      this.#finish({ value: source, offset: this.#offset, keyOffset: this.#offset }, extent, this.#anchorOf(event));
      return;
    }
    const value = plain ? resolvePlain(source) : source;
    const tree = this.#builder.scalar(value, this.#offset, typeof value === 'string' ? undefined : source);
    this.#finish(tree, extent, this.#anchorOf(event));
  }

  #collection(event: SequenceEvent | MappingEvent): void {
    this.#begin(event, event.start);
    if (this.#builder.expectsKey) this.#refuseKey();
    if (event.type === EVENT_ID.SEQUENCE) this.#builder.openList(event.start);
    else this.#builder.openMapping(event.start);
    const anchor = this.#anchorOf(event);
    if (anchor !== undefined) this.#anchors.delete(anchor);
    this.#open.push({ anchor, extent: { values: 1, characters: 0, height: 1 } });
  }

  #close(): void {
    const open = this.#open.pop();
    const tree = open && this.#builder.close();
    if (open && tree) this.#finish(tree, open.extent, open.anchor);
  }

  #alias(event: AliasEvent): void {
    this.#offset = event.anchorStart - 1;
    const { tree, extent } =
      this.#anchors.get(this.#text.slice(event.anchorStart, event.anchorEnd)) ??
      this.#builder.stop(this.#offset, {
        code: 'unknown_alias',
        message: 'This alias names no anchor that is complete before it.',
        hint: 'Define "&name" above, outside of what refers to it. Put text that starts with "*" in quotes.',
      });
    this.#chargeFor(extent);
    if (!this.#builder.expectsKey) this.#builder.repeat(tree, this.#offset);
    else if (typeof tree.value === 'object') this.#refuseKey();
    else this.#builder.key(tree.written ?? String(tree.value), this.#offset);
    this.#finish(tree, extent, undefined);
  }

  #chargeFor(extent: Extent): void {
    const { limits } = this.#builder.rules;
    spend(extent.values * WORK_PER_VALUE + extent.characters * 5);
    this.#repeated.values += extent.values;
    this.#repeated.characters += extent.characters;
    if (this.#repeated.values > limits.aliasExpansion) {
      const fact = `Aliases repeat more than ${limits.aliasExpansion} values`;
      this.#builder.stop(this.#offset, overLimit('alias_expansion', fact, 'Use fewer aliases'));
    }
    if (this.#repeated.characters > limits.bytes) {
      const fact = `Alias expansion makes the document larger than ${limits.bytes} bytes`;
      this.#builder.stop(this.#offset, overLimit('document_size', fact, 'Use fewer aliases'));
    }
    if (this.#builder.depth + extent.height > limits.nesting) this.#builder.stop(this.#offset, tooDeep(limits));
  }

  /** Applies the checks that every scalar, list and mapping must pass, and returns its YAML tag. */
  #begin(event: ScalarEvent | SequenceEvent | MappingEvent, offset: number): string | undefined {
    this.#offset = offset;
    if (this.#builder.root !== undefined) {
      const message = 'The file holds a second YAML document.';
      this.#builder.stop(offset, { code: 'several_documents', message, hint: 'Keep one document in each file.' });
    }
    if (event.tagStart < 0) return undefined;
    const tag = this.#text.slice(event.tagStart, event.tagEnd);
    if (!PLAIN_TAGS.test(tag)) {
      const hint = 'Remove the tag. Put text that starts with "!" in quotes.';
      this.#builder.fault(event.tagStart, { code: 'unknown_tag', message: 'Belay does not read this YAML tag.', hint });
    }
    return tag;
  }

  #finish(tree: Tree, extent: Extent, anchor: string | undefined): void {
    if (anchor !== undefined) this.#anchors.set(anchor, { tree, extent });
    const parent = this.#open.at(-1)?.extent;
    if (parent === undefined) return;
    parent.values += extent.values;
    parent.characters += extent.characters;
    parent.height = Math.max(parent.height, extent.height + 1);
  }

  #anchorOf(event: ScalarEvent | SequenceEvent | MappingEvent): string | undefined {
    return event.anchorStart < 0 ? undefined : this.#text.slice(event.anchorStart, event.anchorEnd);
  }

  #refuseKey(): never {
    const hint = 'Put text that starts with "{" or "[" in quotes.';
    return this.#builder.stop(this.#offset, { code: 'syntax_error', message: 'A key must be text.', hint });
  }
}

/** YAML 1.2: `yes`, `no` and dates stay text until a field says that it wants something else. */
function resolvePlain(source: string): string | number | boolean | null {
  const { value } = CORE_SCHEMA.resolveImplicitScalarTag(source);
  return value === null || typeof value === 'number' || typeof value === 'boolean' ? value : source;
}
