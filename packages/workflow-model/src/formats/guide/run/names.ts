import type { DocumentPath } from '../../../diagnostics/report.ts';
import { didYouMean } from '../../../diagnostics/suggest.ts';
import { listNames, quote } from '../../../diagnostics/wording.ts';
import { apply, literal, lookUp, variable } from '../../../expressions/build.ts';
import type { Expression, ReferenceRoot } from '../../../plan/expression.ts';
import type { Guide } from '../guide.ts';
import type { PartReader } from '../part-reader.ts';
import { ALWAYS, NEVER } from './sequence.ts';
import { foldSlug, type Origins, traceRead } from './trace-read.ts';
import { RUN, STEP } from './variables.ts';

/**
 * An expression with a guard. `value` may be evaluated only if `defined` is true. Otherwise a person or a model is
 * asked for the value.
 */
export interface Guarded {
  readonly value: Expression;
  readonly defined: Expression;
}

export interface Named extends Guarded {
  /** The value, or null if the path does not exist. */
  readonly valueOrNull: Expression;
  /** Whether the whole path exists. `defined` tests only its first name. */
  readonly found: Expression;
  readonly isBare: boolean;
}

/** What a step was seen to read, which decides what it must wait for. */
export interface Reads {
  readonly steps: Set<string>;
  latest: boolean;
  /** True if the results of earlier steps decide whether this step needs a judgement. */
  uncertain: boolean;
}

/** The result that `steps.slug` reads. */
export interface EarlierResult {
  readonly variable: string;
  /** Whether it, or one that stands in for it, is sure to exist. */
  readonly isCertain: boolean;
  /** If its job may be left out: the result with the same slug in an earlier job, which then stands in for it. */
  readonly otherwise?: EarlierResult | undefined;
}

/** What the names in one place of a job stand for. */
export interface Names {
  readonly guide: Guide;
  readonly parts: PartReader;
  /** The steps before it by slug. */
  readonly earlier: ReadonlyMap<string, EarlierResult>;
  /** The variable that holds the latest result. */
  readonly latest: string;
  /** The name of the loop's item. */
  readonly item?: string | undefined;
  /**
   * Set for text that is evaluated after the step's own call. It is the step's slug, which there refers to `latest`.
   */
  readonly own?: string;
  /** Set inside a filter's `where`, where a name is first looked up in the item being tested. */
  readonly isFiltering?: true;
  readonly reads: Reads;
  readonly origins: Origins;
}

const INPUT = { kind: 'input' } as const;
const PAST_THE_LIMIT = under(INPUT, []);

export function noReads(): Reads {
  return { steps: new Set(), latest: false, uncertain: false };
}

/** `offset` is where an expression reads the path, in the text at `at`. */
export function resolvePath(names: Names, path: readonly string[], at: DocumentPath, offset?: number): Named {
  if (!names.parts.admits('references', at)) return PAST_THE_LIMIT;
  const [head = '', ...rest] = path;
  const { reads, latest } = names;
  names.parts.checking.trace?.reads.push(...traceRead(names, path, at));
  if (names.isFiltering && head === 'item') return under(named(STEP.candidate), rest);
  if (head === names.item) return under(named(STEP.item), rest);
  if (head === 'input') return under(INPUT, rest, hasInput(names, rest[0]));
  if (head === 'steps') return resolveStep(names, rest, at, offset);
  reads.latest ||= names.own === undefined;
  if (head === 'previous') return under(named(latest), rest);

  const inInput = hasInput(names, head);
  reads.uncertain ||= names.own === undefined;
  const holders = [...(names.isFiltering ? [STEP.candidate] : []), latest].map(named);
  const first = (part: (found: Named) => Expression) =>
    apply(
      'choose',
      ...holders.flatMap((root) => [has(root, [head]), part(under(root, path))]),
      part(under(INPUT, path, inInput)),
    );
  return {
    value: first(({ value }) => value),
    valueOrNull: first(({ valueOrNull }) => valueOrNull),
    found: first(({ found }) => found),
    defined: inInput === ALWAYS ? ALWAYS : apply('any', ...holders.map((root) => has(root, [head])), inInput),
    isBare: inInput !== ALWAYS,
  };
}

export function hasResult(name: string): Expression {
  return apply('has_path', { kind: 'variables' }, literal([name]));
}

function resolveStep(
  names: Names,
  [written = '', ...rest]: readonly string[],
  at: DocumentPath,
  offset?: number,
): Named {
  const { earlier, own, reads } = names;
  const isKnown = written === own || earlier.has(written);
  const slugs = isKnown ? [written] : [...earlier.keys(), ...(own === undefined ? [] : [own])];
  const [slug, other] = slugs.filter((candidate) => foldSlug(candidate) === foldSlug(written));
  if (slug === undefined || other !== undefined) {
    const known = slugs.length > 0 ? `The steps before it are ${listNames(slugs)}.` : 'No step comes before it.';
    names.parts.fault(
      at,
      {
        code: 'unknown_step',
        message: `No earlier step of this job or of its needs has the slug ${quote(written)}.`,
        hint: didYouMean(written, slugs) ?? known,
      },
      offset,
    );
    return under(named(RUN.latest), rest);
  }
  const result = earlier.get(slug);
  if (slug === own || !result) return under(named(names.latest), rest);
  reads.steps.add(result.variable);
  reads.uncertain ||= !result.isCertain;
  const variables = [result.variable];
  for (let next = result.otherwise; next && names.parts.admits('references', at); next = next.otherwise)
    variables.push(next.variable);
  if (variables.length === 1)
    return under(named(result.variable), rest, result.isCertain ? ALWAYS : hasResult(result.variable));
  const first = (part: (found: Named) => Expression) =>
    apply(
      'choose',
      ...variables.flatMap((name) => [hasResult(name), part(under(named(name), rest))]),
      part(under(named(result.variable), rest, NEVER)),
    );
  return {
    value: first(({ value }) => value),
    valueOrNull: first(({ valueOrNull }) => valueOrNull),
    found: first(({ found }) => found),
    defined: result.isCertain ? ALWAYS : apply('any', ...variables.map(hasResult)),
    isBare: false,
  };
}

/** An optional input that is left out is null, and needs no judgement. */
function hasInput({ guide }: Names, name: string | undefined): Expression {
  return name === undefined || guide.inputs.some((input) => input.name === name) ? ALWAYS : has(INPUT, [name]);
}

function named(name: string): ReferenceRoot {
  return { kind: 'variable', name };
}

function has(root: ReferenceRoot, path: readonly string[]): Expression {
  return path.length === 0 ? ALWAYS : apply('has_path', lookUp(root), literal(path));
}

function under(root: ReferenceRoot, path: readonly string[], defined = ALWAYS): Named {
  const isWhole = path.length === (root.kind === 'input' ? 1 : 0);
  const valueOrNull = lookUp(root, path);
  if (isWhole) return { value: valueOrNull, valueOrNull, found: defined, defined, isBare: false };
  const value: Expression = { kind: 'path', root, path, missing: 'error' };
  const found = has(root, path);
  if (path.at(-1) !== 'length') return { value, valueOrNull, found, defined, isBare: false };
  const length = apply('length', lookUp(root, path.slice(0, -1)));
  const hasLength = apply('exists', length);
  return {
    value: apply('choose', hasLength, length, value),
    valueOrNull: apply('choose', hasLength, length, valueOrNull),
    found: apply('any', hasLength, found),
    defined,
    isBare: false,
  };
}

export function latestOf(names: Names): Expression {
  return variable(names.latest);
}
