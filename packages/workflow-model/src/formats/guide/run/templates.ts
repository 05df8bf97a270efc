import type { DocumentPath } from '../../../diagnostics/report.ts';
import { quote } from '../../../diagnostics/wording.ts';
import { apply, listing, literal } from '../../../expressions/build.ts';
import type { ExpressionRead } from '../../../expressions/cel/parse.ts';
import { splitPath } from '../../../expressions/read-path.ts';
import type { Expression } from '../../../plan/expression.ts';
import { groupBy } from '../../../values/group-by.ts';
import type { Json } from '../../../values/json.ts';
import { compileEmbedded, type ExpressionPlace, reportAt } from '../../compile-expression.ts';
import { compileValue } from '../../compile-value.ts';
import { BRACED_REFERENCE, interpolate } from '../../interpolate.ts';
import { type Guarded, type Named, type Names, resolvePath } from './names.ts';
import { noticeNames } from './notices.ts';
import { allOf, isAlways, not } from './sequence.ts';
import { traceRead } from './trace-read.ts';

const HINT = 'Write ${input.x}, ${steps.slug.path}, ${previous.path} or ${item}. For a literal "${", write "$${".';

/** A value whose texts may hold references. It is defined when all of them are. */
export function compileTemplate(names: Names, written: Json, at: DocumentPath): Guarded {
  const tests: Expression[] = [];

  function reference(body: string, isClosed: boolean, place: DocumentPath): Expression {
    const path = splitPath(body.trim());
    if (!isClosed || path.includes('') || /[\s:{]/.test(path[0] ?? '')) {
      const message = `${quote(`\${${body}${isClosed ? '}' : ''}`)} is not a reference.`;
      names.parts.fault(place, { code: 'bad_reference', message, hint: HINT });
      return literal(null);
    }
    const { value, defined, isBare } = resolvePath(names, path, place);
    if (isBare) noticeNames(names, place, path.slice(0, 1));
    tests.push(defined);
    return value;
  }

  const value = compileValue(
    written,
    at,
    (text, place) =>
      interpolate(
        text,
        BRACED_REFERENCE,
        ([, body = '', closing]) => reference(body, closing === '}', place),
        (embedded) => compileEmbedded(placeOf(names, place, tests), embedded),
      ),
    names.parts.checking,
  );
  return { value, defined: allOf(tests) };
}

/** Adds to `tests` what must be true for the expression's names to exist. */
function placeOf(names: Names, path: DocumentPath, tests: Expression[]): ExpressionPlace {
  const { guide, parts, item } = names;
  /** If one of the reads allows for the value being missing, as `has()` does, it need not exist. */
  function resolve(read: ExpressionRead, depth: number, reads: readonly ExpressionRead[]): Named {
    const written = [read.name, ...read.path];
    const traced = traceRead(names, written, path).map((each) => ({ ...each, offset: read.offset }));
    parts.checking.trace?.reads.push(...traced);
    const named = resolvePath(names, written.slice(0, depth), path, read.offset);
    if (!reads.some((other) => other.isOptional && other.path[0] === read.path[0])) tests.push(named.defined);
    return named;
  }
  /** An object of the steps that are named, without those that have no result. */
  function bindSteps(reads: readonly ExpressionRead[]): Expression {
    const results = [...groupBy(reads, (read) => read.path[0])].flatMap(([slug, same]) => {
      if (slug !== undefined) return same.map((read) => ({ slug, ...resolve(read, 2, same) })).slice(0, 1);
      const hint = 'Write steps.slug, or steps["a-slug"].';
      const problem = { code: 'bad_reference', message: '"steps" must be followed by the slug of a step.', hint };
      reportAt(place, 'error', same[0]?.offset ?? 0, problem);
      return [];
    });
    const all: Expression = { kind: 'object', fields: results.map(({ slug, value }) => [slug, value]) };
    const unsure = results.filter(({ defined }) => !isAlways(defined));
    const absent = unsure.map(({ slug, defined }) => apply('choose', not(defined), literal(slug)));
    return absent.length === 0 ? all : apply('omit', all, apply('compact', listing(...absent)));
  }
  const place: ExpressionPlace = {
    checking: parts.checking,
    path,
    names: ['input', 'steps', 'previous', 'now', 'run', ...(item === undefined ? [] : [item])],
    inputs: guide.inputs.length > 0 ? guide.inputs.map(({ name }) => name) : undefined,
    refuse: (problem, offset) => parts.fault(path, problem, offset),
    bind(name, reads) {
      if (name === item || name === 'previous') return reads.map((read) => resolve(read, 1, reads))[0]?.value;
      if (name === 'steps') return bindSteps(reads);
      if (name === 'input') for (const read of reads) resolve(read, 2, reads);
      return undefined;
    },
  };
  return place;
}
