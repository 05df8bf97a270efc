import { didYouMean } from '../../diagnostics/suggest.ts';
import { listNames, quote } from '../../diagnostics/wording.ts';
import { patternFault } from '../../values/pattern.ts';
import { conditionIn, type Embedded, findExpressions, OPENING } from './embedded.ts';
import { type ExpressionProblem, type ExpressionRead, parseExpression } from './parse.ts';

export const ESCAPE_HINT = 'For a literal "${{", write "$${{".';

/** Offsets count from the start of the text that was checked. */
export interface ExpressionCheck {
  readonly problems: readonly ExpressionProblem[];
  readonly reads: readonly ExpressionRead[];
}

/** Checks syntax, functions and patterns, and that only `names` are read, if they are given. */
export function checkExpression(source: string, names?: readonly string[], offset = 0): ExpressionCheck {
  const { problems, reads, patterns } = parseExpression(source);
  const badPatterns = patterns.flatMap(({ pattern, offset: at }) => {
    const fault = patternFault(pattern);
    const message = `The pattern ${quote(pattern)} cannot be used: ${fault}.`;
    const hint = 'Patterns use RE2 syntax, which has no backreferences or lookaround.';
    return fault === undefined ? [] : [{ code: 'bad_pattern', message, hint, offset: at }];
  });
  const unknown = names ? reads.filter(({ name }) => !names.includes(name)) : [];
  const firsts = unknown.filter((read) => unknown.find(({ name }) => name === read.name) === read);
  const all = [...problems, ...badPatterns, ...firsts.map((read) => unknownName(read, names ?? []))];
  return {
    problems: all.map((problem) => ({ ...problem, offset: problem.offset + offset })),
    reads: reads.map((read) => ({ ...read, offset: read.offset + offset })),
  };
}

/** Checks text that stands where a condition goes. */
export function checkCondition(text: string, names?: readonly string[]): ExpressionCheck {
  const { source, offset } = conditionIn(text);
  const checked = checkExpression(source, names, offset);
  if (checked.problems.length === 0 || !source.includes(OPENING)) return checked;
  const hint = 'A condition is one expression. Put all of it inside "${{ }}", or leave those out.';
  return { ...checked, problems: checked.problems.map((problem) => ({ ...problem, hint })) };
}

/** Checks each `${{ }}` of a text. */
export function checkTemplate(text: string, names?: readonly string[]): ExpressionCheck {
  const checks = findExpressions(text).map((embedded) => checkEmbedded(embedded, names));
  return { problems: checks.flatMap(({ problems }) => problems), reads: checks.flatMap(({ reads }) => reads) };
}

export function checkEmbedded({ source, start, isClosed }: Embedded, names?: readonly string[]): ExpressionCheck {
  if (!isClosed) {
    const hint = `Look for a quote or a brace that is left open. ${ESCAPE_HINT}`;
    return {
      reads: [],
      problems: [{ code: 'bad_expression', message: 'The expression has no closing "}}".', hint, offset: start }],
    };
  }
  const { problems, reads } = checkExpression(source, names, start + OPENING.length);
  return { reads, problems: problems.map((problem) => ({ ...problem, hint: problem.hint ?? ESCAPE_HINT })) };
}

function unknownName({ name, offset }: ExpressionRead, names: readonly string[]): ExpressionProblem {
  const hint =
    name === 'env'
      ? `An expression cannot read the environment. ${ESCAPE_HINT}`
      : (didYouMean(name === 'params' ? 'input' : name, names) ??
        `The names here are ${listNames(names)}. ${ESCAPE_HINT}`);
  return { code: 'unknown_name', message: `The expression reads an unknown name, ${quote(name)}.`, hint, offset };
}
