import type { ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';
import type { Problem } from '../../diagnostics/report.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { quote } from '../../diagnostics/wording.ts';
import { readNumber } from '../../values/numbers.ts';
import type { Definition } from './arguments.ts';
import { arityOf, FUNCTIONS, MACROS, nameOf } from './functions.ts';
import { loadLibrary } from './library.ts';
import type { BinaryOperator } from './operators.ts';
import { Optional, type Value } from './values.ts';

// The CEL library parses, and this file turns its tree into terms for `interpret.ts`. The library's own evaluator is not
// used. It does not let a caller replace its operators, and they round decimals, keep integers and doubles apart, count
// no work, and read the machine's time zone.

const LONGEST_EXPRESSION = 4000;
const DEEPEST_BRACKETS = 64;
/** A chain such as `a + b + c` is a level deeper for each operator. */
const DEEPEST_TERM = 200;

const COMPREHENSIONS = ['map', 'filter', 'all', 'exists', 'exists_one', 'sortBy'] as const;

export type Term =
  | { readonly kind: 'value'; readonly value: Value }
  | { readonly kind: 'name'; readonly name: string }
  /** A variable of a macro, by how many others were in scope when it was declared. */
  | { readonly kind: 'local'; readonly slot: number }
  | Access
  | { readonly kind: 'has'; readonly access: Access }
  | { readonly kind: 'list'; readonly items: readonly Term[] }
  | { readonly kind: 'object'; readonly fields: readonly (readonly [Term, Term])[] }
  | { readonly kind: 'not' | 'negate'; readonly operand: Term }
  | { readonly kind: 'logic'; readonly operator: '&&' | '||'; readonly operands: readonly Term[] }
  | { readonly kind: 'binary'; readonly operator: BinaryOperator; readonly left: Term; readonly right: Term }
  | { readonly kind: 'choice'; readonly test: Term; readonly ifTrue: Term; readonly ifFalse: Term }
  | { readonly kind: 'call'; readonly name: string; readonly run: Definition['run']; readonly given: readonly Term[] }
  | { readonly kind: 'bind'; readonly slot: number; readonly value: Term; readonly body: Term }
  | Comprehension;

export interface Access {
  readonly kind: 'access';
  readonly holder: Term;
  readonly key: Term;
  readonly isOptional: boolean;
  /** The holder as it is written, for messages. */
  readonly written: string;
}

export interface Comprehension {
  readonly kind: 'comprehension';
  readonly name: (typeof COMPREHENSIONS)[number];
  readonly over: Term;
  readonly slot: number;
  readonly filter: Term | undefined;
  readonly body: Term;
}

/** A name that an expression reads, with the fields and indexes after it as far as they are written out. */
export interface ExpressionRead {
  readonly name: string;
  /** In `lines.map(x, x.total)`, `x.total` is a read of `lines` with the path `0`, `total`. */
  readonly path: readonly string[];
  /** Where it is written. */
  readonly offset: number;
  /** Where the name's first field ends, if that is written right after the name, as in `nodes.a` or `nodes["a"]`. */
  readonly firstField?: { readonly start: number; readonly end: number } | undefined;
  /** It is inside `has()`, or uses `.?`, so the author allows for it being missing. */
  readonly isOptional: boolean;
}

export interface ExpressionProblem extends Problem {
  readonly offset: number;
}

export interface ParsedExpression {
  /** Undefined if there are problems. */
  readonly term: Term | undefined;
  readonly reads: readonly ExpressionRead[];
  readonly problems: readonly ExpressionProblem[];
  /** The name and path of the data that it gives, if it only picks that data out, as `order.lines` does. */
  readonly gives?: readonly string[] | undefined;
  /** The patterns that are written out. Compiling them is costly, so that is left to validation. */
  readonly patterns: readonly { readonly pattern: string; readonly offset: number }[];
}

const MOST_CACHED_CHARACTERS = 500_000;
const cache = new Map<string, ParsedExpression>();
let cachedCharacters = 0;
let parser: Environment | undefined;

/** Never throws. Names are not checked here, since they depend on where the expression is. */
export function parseExpression(source: string): ParsedExpression {
  if (source.length > LONGEST_EXPRESSION) {
    return refused(0, `The expression is longer than ${LONGEST_EXPRESSION} characters.`, SPLIT);
  }
  const known = cache.get(source);
  if (known) return known;
  cachedCharacters += source.length + 20;
  if (cachedCharacters > MOST_CACHED_CHARACTERS) {
    cache.clear();
    cachedCharacters = 0;
  }
  const parsed = parseAfresh(source);
  cache.set(source, parsed);
  return parsed;
}

const SPLIT = 'Split it into several, and keep their values in variables.';
const TOO_DEEP = 'The expression nests too deeply.';

function parseAfresh(source: string): ParsedExpression {
  if (source.trim() === '') return refused(0, 'The expression is empty.');
  const library = loadLibrary();
  parser ??= new library.Environment({ enableOptionalTypes: true, limits: { maxDepth: DEEPEST_BRACKETS } });
  try {
    const builder = new TermBuilder(source);
    const { ast } = parser.parse(source);
    const [term, origin] = [builder.build(ast), builder.originOf(ast)];
    const gives = origin?.isWhole ? [origin.name, ...origin.path] : undefined;
    const { reads, problems, patterns } = builder;
    return { term: problems.length === 0 ? term : undefined, reads, problems, patterns, gives };
  } catch (error) {
    // The parser recurses for each `!` or `-` in a row, with no limit of its own.
    if (error instanceof RangeError) return refused(0, TOO_DEEP, SPLIT);
    if (!(error instanceof library.ParseError)) throw error;
    return explainSyntax(source, error);
  }
}

function refused(offset: number, message: string, hint?: string): ParsedExpression {
  return { term: undefined, reads: [], patterns: [], problems: [{ code: 'bad_expression', message, hint, offset }] };
}

const SYNTAX_HINTS: readonly (readonly [RegExp, string])[] = [
  [/^\$\{env:/, 'An expression cannot read the environment.'],
  [/^\$/, 'Inside an expression, write a name without "$".'],
  [/^=>/, 'A macro names its variable first, as in list.map(x, x * 2).'],
  [/^=/, 'Compare with "==" or "!=".'],
  [/^(and\b|or\b|not\b|[&|])/i, 'Write "&&", "||" and "!" for and, or and not.'],
  [/^\?/, 'For a field that may be missing, write a.?b.orValue(0).'],
];

function explainSyntax(source: string, { code, summary, range }: ParseError): ParsedExpression {
  const offset = Math.min(range?.start ?? 0, source.trimEnd().length);
  if (code === 'limit_exceeded') {
    return refused(offset, summary.includes('maxDepth') ? TOO_DEEP : 'The expression has too many items.', SPLIT);
  }
  const rest = source.slice(offset).trim();
  const word = quote(/^(\w+|.)/su.exec(rest)?.[0] ?? '');
  if (code === 'reserved_identifier')
    return refused(offset, `${word} is a reserved word in expressions.`, 'Use another name.');
  if (code === 'invalid_macro_argument')
    return refused(offset, 'A macro takes the name of a variable first.', 'Write it as list.map(x, x * 2).');
  if (!/^(un)?expected_/.test(code)) {
    const hint = code.includes('escape') ? 'Double the backslash, or write raw text, as in r"\\d+".' : undefined;
    return refused(offset, `The expression is not valid: ${JSON.stringify(summary).slice(1, -1)}.`, hint);
  }
  if (rest === '')
    return refused(offset, 'The expression ends too soon.', 'Look for a missing value or closing bracket.');
  return refused(
    offset,
    `The expression has an unexpected ${word}.`,
    SYNTAX_HINTS.find(([start]) => start.test(rest))?.[1],
  );
}

const TYPE_NAMES = new Map([
  ...['int', 'uint', 'double', 'number'].map((name) => [name, 'number'] as const),
  ...['string', 'bool', 'list', 'map', 'bytes', 'null_type', 'timestamp', 'duration'].map(
    (name) => [name, name] as const,
  ),
]);

/** Names that other languages give to these functions. */
const KNOWN_AS = new Map(
  Object.entries({
    len: 'size',
    length: 'size',
    count: 'size',
    includes: 'contains',
    toLowerCase: 'lower',
    toUpperCase: 'upper',
    toFixed: 'round',
    toString: 'string',
    str: 'string',
    number: 'double',
    float: 'double',
    unique: 'distinct',
    some: 'exists',
    every: 'all',
    parse: 'fromJson',
    stringify: 'toJson',
  }),
);

const KEEP_ITEMS = ['filter', 'sortBy', 'slice', 'reverse', 'distinct'];

const NOTHING: Term = { kind: 'value', value: null };

type Origin = Pick<ExpressionRead, 'name' | 'path'>;

class TermBuilder {
  readonly reads: ExpressionRead[] = [];
  readonly problems: ExpressionProblem[] = [];
  readonly patterns: { pattern: string; offset: number }[] = [];
  readonly #source: string;
  /** The variables of the enclosing macros, each with the data that it stands for if that is known. */
  readonly #locals: { name: string; origin: Origin | undefined }[] = [];
  #depth = 0;

  constructor(source: string) {
    this.#source = source;
  }

  build(node: ASTNode): Term {
    if (++this.#depth > DEEPEST_TERM) throw new RangeError(TOO_DEEP);
    const term = this.#term(node);
    this.#depth--;
    return term;
  }

  #term(node: ASTNode): Term {
    switch (node.op) {
      case 'value':
        return { kind: 'value', value: this.#literal(node) };
      case 'id':
      case '.':
      case '.?':
      case '[]':
      case '[?]':
        return this.#path(node, false);
      case 'list':
        return { kind: 'list', items: node.args.map((item) => this.build(item)) };
      case 'map':
        return { kind: 'object', fields: node.args.map(([key, value]) => [this.build(key), this.build(value)]) };
      case '!_':
      case '-_':
        return { kind: node.op === '!_' ? 'not' : 'negate', operand: this.build(node.args) };
      case '&&':
      case '||':
        return { kind: 'logic', operator: node.op, operands: node.args.map((operand) => this.build(operand)) };
      case '?:': {
        const [test, ifTrue, ifFalse] = node.args;
        return { kind: 'choice', test: this.build(test), ifTrue: this.build(ifTrue), ifFalse: this.build(ifFalse) };
      }
      case 'call':
        return this.#call(node.args[0], node.args[1], node.start);
      case 'rcall':
        return this.#method(...node.args);
      case '==':
      case '!=':
      case '<':
      case '<=':
      case '>':
      case '>=':
      case 'in':
      case '+':
      case '-':
      case '*':
      case '/':
      case '%': {
        const [left, right] = node.args;
        return {
          kind: 'binary',
          operator: isWrittenAsText(node) ? 'join' : node.op,
          left: this.#operand(left, right),
          right: this.#operand(right, left),
        };
      }
    }
  }

  /** A number is read from its digits, since the parser has rounded a long one. */
  #literal({ args: value, start, end }: Extract<ASTNode, { op: 'value' }>): Value {
    if (typeof value === 'number') return readNumber(this.#source.slice(start, end));
    if (value === null || typeof value === 'string' || typeof value === 'boolean' || value instanceof Uint8Array)
      return value;
    return readNumber(String(typeof value === 'bigint' ? value : value.value));
  }

  /** `list` or `string` is a type only beside `type(...)`, so that a variable may have such a name. */
  #operand(node: ASTNode, other: ASTNode): Term {
    const type = node.op === 'id' && other.op === 'call' && other.args[0] === 'type' && TYPE_NAMES.get(node.args);
    return type ? { kind: 'value', value: type } : this.build(node);
  }

  #path(node: ASTNode, isTested: boolean): Term {
    const { root, links } = chainOf(node);
    const origin = this.originOf(node);
    const isLocal = root.op === 'id' && this.#slotOf(root.args) >= 0;
    const isName = root.op === 'id' && !isLocal;
    if (origin && (isName || links.length > 0)) {
      const isOptional = isTested || links.some(({ op }) => op.includes('?'));
      const firstField = isName && links[0] ? { start: root.end, end: links[0].end } : undefined;
      this.reads.push({ name: origin.name, path: origin.path, offset: root.start, firstField, isOptional });
    }
    this.#depth += links.length;
    let term = root.op === 'id' ? this.#name(root.args) : this.build(root);
    for (const { op, args } of links) {
      const [holder, key] = args;
      const written =
        holder.op === 'id' || holder.end - root.start <= 80 ? this.#source.slice(root.start, holder.end) : 'the value';
      const keyTerm: Term = typeof key === 'string' ? { kind: 'value', value: key } : this.build(key);
      term = { kind: 'access', holder: term, key: keyTerm, isOptional: op.includes('?'), written };
    }
    this.#depth -= links.length;
    return term;
  }

  #name(name: string): Term {
    const slot = this.#slotOf(name);
    return slot < 0 ? { kind: 'name', name } : { kind: 'local', slot };
  }

  #slotOf(name: string): number {
    return this.#locals.findLastIndex((local) => local.name === name);
  }

  /** The data that a node stands for. `isWhole` is false if the path stops early, at a key that is computed. */
  originOf(node: ASTNode): (Origin & { isWhole: boolean }) | undefined {
    const { root, links } = chainOf(node);
    const start = this.#originOfRoot(root);
    if (!start) return undefined;
    const path = [...start.path];
    for (const { args } of links) {
      const key = typeof args[1] === 'string' ? args[1] : args[1].op === 'value' ? this.#literal(args[1]) : undefined;
      if (typeof key !== 'string' && typeof key !== 'number') return { name: start.name, path, isWhole: false };
      path.push(String(key));
    }
    return { name: start.name, path, isWhole: true };
  }

  /** A list that is filtered or sorted has the same kind of items, and `first()` and `last()` give one of them. */
  #originOfRoot(root: ASTNode): Origin | undefined {
    if (root.op === 'id') {
      const local = this.#locals[this.#slotOf(root.args)];
      return local ? local.origin : { name: root.args, path: [] };
    }
    if (root.op !== 'rcall') return undefined;
    const [method, receiver] = root.args;
    const isItem = method === 'first' || method === 'last';
    const list = isItem || KEEP_ITEMS.includes(method) ? this.originOf(receiver) : undefined;
    if (!list?.isWhole) return undefined;
    return isItem ? { name: list.name, path: [...list.path, '0'] } : list;
  }

  #method(name: string, receiver: ASTNode, given: readonly ASTNode[]): Term {
    const offset = Math.max(this.#source.indexOf(name, receiver.end), 0);
    const [first, second, third] = given;
    const space = receiver.op === 'id' ? `${receiver.args}.${name}/${given.length}` : '';
    if (space === 'optional.none/0') return { kind: 'value', value: new Optional() };
    if (space === 'optional.of/1' && first) {
      return { kind: 'call', name, run: (one) => new Optional(one.any(0)), given: [this.build(first)] };
    }
    if (space === 'cel.bind/3' && first?.op === 'id' && second && third) {
      const [value, slot, origin] = [this.build(second), this.#locals.length, this.originOf(second)];
      const [body = NOTHING] = this.#within(first.args, origin?.isWhole ? origin : undefined, [third]);
      return { kind: 'bind', slot, value, body };
    }
    const macro = COMPREHENSIONS.find((known) => known === name);
    if (!macro || first?.op !== 'id' || !second || given.length > (macro === 'map' ? 3 : 2)) {
      return this.#call(name, [receiver, ...given], offset);
    }
    const [over, slot, list] = [this.build(receiver), this.#locals.length, this.originOf(receiver)];
    const item = list?.isWhole ? { name: list.name, path: [...list.path, '0'] } : undefined;
    const [body = NOTHING, filter] = this.#within(first.args, item, given.slice(1)).toReversed();
    return { kind: 'comprehension', name: macro, over, slot, filter, body };
  }

  #within(name: string, origin: Origin | undefined, nodes: readonly ASTNode[]): Term[] {
    this.#locals.push({ name, origin });
    const terms = nodes.map((node) => this.build(node));
    this.#locals.pop();
    return terms;
  }

  #call(name: string, nodes: readonly ASTNode[], offset: number): Term {
    const [first, second] = nodes;
    if (name === 'has' && first && !second && chainOf(first).links.length > 0) {
      const access = this.#path(first, true);
      if (access.kind === 'access') return { kind: 'has', access };
    }
    const definition = FUNCTIONS.get(name);
    const { signature } = definition ?? MACROS.find((macro) => nameOf(macro.signature) === name) ?? {};
    if (signature === undefined) {
      const names = [...FUNCTIONS.keys(), ...COMPREHENSIONS, 'has'];
      const hint = name === 'now' ? 'Write now, without brackets.' : didYouMean(KNOWN_AS.get(name) ?? name, names);
      this.problems.push({ code: 'unknown_function', message: `There is no function ${quote(name)}.`, hint, offset });
      return NOTHING;
    }
    const { least, most } = arityOf(signature);
    if (!definition || nodes.length < least || nodes.length > most) {
      const message = `${name}() does not take these arguments.`;
      this.problems.push({ code: 'bad_expression', message, hint: `Write it as ${signature}.`, offset });
      return NOTHING;
    }
    if ((name === 'matches' || name === 'extract') && second?.op === 'value' && typeof second.args === 'string') {
      this.patterns.push({ pattern: second.args, offset: second.start });
    }
    return { kind: 'call', name, run: definition.run, given: nodes.map((node) => this.build(node)) };
  }
}

/** Whether it is quoted text, a call of `string()`, or a chain of `+` that has one of those. */
function isWrittenAsText(whole: ASTNode): boolean {
  const pending = [whole];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.op === '+') pending.push(...node.args);
    else if (node.op === 'value' && typeof node.args === 'string') return true;
    else if ((node.op === 'call' || node.op === 'rcall') && node.args[0] === 'string') return true;
  }
  return false;
}

type Link = Extract<ASTNode, { op: '.' | '.?' | '[]' | '[?]' }>;

/** Takes `a.b[0]` apart into `a` and its two accesses. */
function chainOf(node: ASTNode): { root: ASTNode; links: Link[] } {
  const links: Link[] = [];
  let root = node;
  for (; root.op === '.' || root.op === '.?' || root.op === '[]' || root.op === '[?]'; root = root.args[0])
    links.unshift(root);
  return { root, links };
}
