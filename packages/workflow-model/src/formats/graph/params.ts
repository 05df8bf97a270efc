import type { DocumentPath, Problem } from '../../diagnostics/report.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { listNames, quote, shorten } from '../../diagnostics/wording.ts';
import { mapping } from '../../expressions/build.ts';
import { unknownName } from '../../expressions/cel/check.ts';
import type { Embedded } from '../../expressions/cel/embedded.ts';
import type { ExpressionRead } from '../../expressions/cel/parse.ts';
import { splitPath } from '../../expressions/read-path.ts';
import type { Expression } from '../../plan/expression.ts';
import type { Checking } from '../../shape/check-shape.ts';
import type { JsonObject } from '../../values/json.ts';
import { UNDO_NAMES } from '../compensate.ts';
import { compileEmbedded, declaredInputs, type ExpressionPlace, reportAt } from '../compile-expression.ts';
import { compileValue } from '../compile-value.ts';
import { BRACED_REFERENCE, interpolate } from '../interpolate.ts';

/** One node's first reference to another's result. Both are indexes into the graph's nodes. */
export interface Use {
  readonly source: number;
  readonly target: number;
  readonly path: DocumentPath;
  /** For a read in an expression: where it is in the text. */
  readonly offset?: number | undefined;
}

interface Read {
  readonly written: readonly string[];
  readonly fields: readonly string[];
  readonly offset?: number;
}

const EXPRESSION_NAMES = ['input', 'nodes', 'now', 'run'];
const ESCAPE_HINT = 'For a literal "${", write "$${".';
const MOST_DOTS_IN_ID = 8;
/**
 * Replaces a reference that had an error. The partial plan is still checked against its tools, and this fits any type,
 * so it causes no second error.
 */
const ANY_VALUE: Expression = { kind: 'path', root: { kind: 'result' }, path: [], missing: 'error' };

function ownValue(name: string, path: readonly string[]): Expression {
  return { kind: 'path', root: { kind: 'variable', name }, path, missing: 'error' };
}

/** Compiles the `params` of a graph's nodes, and notes which nodes and environment variables they read. */
export class ParamsCompiler {
  readonly uses: Use[] = [];
  /** Every reference into a node's result, if the compiler is tracing. */
  readonly reads: (Use & Read)[] = [];
  readonly env = new Set<string>();
  readonly #checking: Checking;
  readonly #indexes: ReadonlyMap<string, number>;
  readonly #used = new Set<number>();
  readonly #inputs: readonly string[] | undefined;
  #node = 0;
  #isUndo = false;
  #path: DocumentPath = [];

  constructor(checking: Checking, indexes: ReadonlyMap<string, number>) {
    this.#checking = checking;
    this.#indexes = indexes;
    this.#inputs = declaredInputs(checking);
  }

  /** With `isUndo` they are those of the node's `compensate`, which also sees the node's own arguments and result. */
  compile(params: JsonObject, node: number, isUndo = false): Expression {
    this.#isUndo = isUndo;
    this.#node = node;
    this.#used.clear();
    return compileValue(
      params,
      ['nodes', node, ...(isUndo ? ['compensate'] : []), 'params'],
      (text, path) => {
        this.#path = path;
        return this.#text(text);
      },
      this.#checking,
    );
  }

  #text(text: string): Expression {
    return interpolate(
      text,
      BRACED_REFERENCE,
      ([whole, body = '', closing]) => {
        if (this.#checking.report.isFull()) return ANY_VALUE;
        return closing ? this.#reference(body.trim()) : this.#malformed(whole, 'has no closing "}"');
      },
      (embedded) => this.#expression(embedded),
    );
  }

  #expression(embedded: Embedded): Expression {
    if (this.#checking.report.isFull()) return ANY_VALUE;
    const place: ExpressionPlace = {
      checking: this.#checking,
      path: this.#path,
      inputs: this.#inputs,
      bind: (name, reads) => {
        if (name === 'nodes') return mapping(Object.fromEntries(reads.flatMap((read) => this.#nodeRead(place, read))));
        if (this.#isUndo && UNDO_NAMES.includes(name)) {
          for (const { path: fields, offset } of name === 'result' ? reads : [])
            this.#note(this.#node, { written: [name, ...fields], fields, offset });
          return ownValue(name, []);
        }
        const [first] = reads;
        if (EXPRESSION_NAMES.includes(name) || !first) return undefined;
        const problem = unknownName(first, [...EXPRESSION_NAMES, ...(this.#isUndo ? UNDO_NAMES : [])]);
        const hint = this.#indexes.has(name) ? `For that node's result, write nodes.${name}.` : problem.hint;
        reportAt(place, 'error', first.offset, { ...problem, hint });
        return undefined;
      },
    };
    return compileEmbedded(place, embedded);
  }

  /** A node must be named outright, so that the order of the nodes can be checked. */
  #nodeRead(place: ExpressionPlace, { path: [id, ...fields], offset }: ExpressionRead): [string, Expression][] {
    const source = id === undefined ? undefined : this.#indexes.get(id);
    if (id === undefined) {
      const hint = 'Write nodes.id, or nodes["an-id"].';
      reportAt(place, 'error', offset, {
        code: 'bad_reference',
        message: '"nodes" must be followed by the id of a node.',
        hint,
      });
    } else if (source === undefined && !this.#checking.report.isFull()) {
      const ids = [...this.#indexes.keys()];
      const dashed = ids.find((other) => other.startsWith(`${id}-`));
      const hint = dashed
        ? `Write nodes[${quote(dashed)}].`
        : (didYouMean(id, ids) ?? `The nodes are: ${listNames(ids)}.`);
      reportAt(place, 'error', offset, {
        code: 'unknown_node',
        message: `The expression reads an unknown node, ${quote(id)}.`,
        hint,
      });
    }
    if (id === undefined || source === undefined) return [];
    this.#note(source, { written: ['nodes', id, ...fields], fields, offset });
    return [[id, this.#resultOf(source, id, [])]];
  }

  #resultOf(source: number, id: string, path: readonly string[]): Expression {
    if (this.#isOwn(source)) return ownValue('result', path);
    return { kind: 'path', root: { kind: 'node', id }, path, missing: 'error' };
  }

  #isOwn(source: number): boolean {
    return this.#isUndo && source === this.#node;
  }

  #note(source: number, read: Read): void {
    const use = { source, target: this.#node, path: this.#path, offset: read.offset };
    if (!this.#used.has(source) && !this.#isOwn(source)) this.uses.push(use);
    this.#used.add(source);
    if (this.#checking.trace && read.fields.length > 0) this.reads.push({ ...use, ...read });
  }

  #reference(body: string): Expression {
    if (body.startsWith('env:')) {
      const name = body.slice('env:'.length).trim();
      if (!/^[A-Za-z_]\w*$/.test(name)) return this.#malformed(`\${${body}}`, 'names no environment variable');
      this.env.add(name);
      return { kind: 'env', name };
    }
    const segments = this.#indexes.has(body) ? [body] : splitPath(body);
    if (segments.includes('')) return this.#malformed(`\${${body}}`, 'has an empty name in it');
    const [name = '', ...fields] = segments;
    if (this.#isUndo && UNDO_NAMES.includes(name)) {
      if (name === 'result') this.#note(this.#node, { written: segments, fields });
      return ownValue(name, fields);
    }
    // An id may hold dots, and the longest one that fits is meant.
    for (let length = Math.min(segments.length, MOST_DOTS_IN_ID + 1); length > 0; length--) {
      const id = segments.slice(0, length).join('.');
      const path = segments.slice(length);
      if (id === 'params') return { kind: 'path', root: { kind: 'input' }, path, missing: 'error' };
      const source = this.#indexes.get(id);
      if (source === undefined) continue;
      this.#note(source, { written: segments, fields: path });
      return this.#resultOf(source, id, path);
    }
    const [id = ''] = segments;
    const message = `The reference ${quote(`\${${body}}`)} names an unknown node, ${quote(id)}.`;
    return this.#refuse({ code: 'unknown_node', message, hint: this.#hintFor(id) });
  }

  #hintFor(id: string): string {
    const near = didYouMean(id, this.#indexes.keys()) ?? didYouMean(id, ['params']);
    if (near !== undefined) return near;
    if (/^inputs?$/.test(id)) return 'The input of the run is ${params.name}.';
    if (id === 'env') return 'An environment variable is ${env:NAME}.';
    if (/^[A-Z][A-Z\d_]*$/.test(id)) return `For an environment variable, write \${env:${shorten(id)}}. ${ESCAPE_HINT}`;
    return `A reference starts with a node's id, "params" or "env:". ${ESCAPE_HINT}`;
  }

  #malformed(written: string, fault: string): Expression {
    const message = `The reference ${quote(written)} ${fault}.`;
    const hint = `Write \${node.field}, \${params.name} or \${env:NAME}. ${ESCAPE_HINT}`;
    return this.#refuse({ code: 'bad_reference', message, hint });
  }

  #refuse(problem: Problem): Expression {
    this.#checking.report.error(this.#checking.document.locate(this.#path), problem);
    return ANY_VALUE;
  }
}
