import { apply, listing, literal, variable } from '../../../expressions/build.ts';
import type { Block } from '../../../plan/blocks.ts';
import { assign, give } from '../../../plan/set-blocks.ts';
import { isJsonObject } from '../../../values/json.ts';
import type { GuideStep } from '../guide.ts';
import { compileCondition } from './conditions.ts';
import type { Subject } from './judgement.ts';
import { compileList } from './loops.ts';
import { latestOf } from './names.ts';
import { ALWAYS, not, sequence } from './sequence.ts';
import { compileTemplate } from './templates.ts';
import { STEP } from './variables.ts';

/** Undefined unless `with.where` is an expression, or a mapping of paths to the values that they must have. */
export function compileFilter(subject: Subject, step: GuideStep, judge: () => Block): Block | undefined {
  const { names, at } = subject;
  const { where, from } = step.with ?? {};
  const source =
    from === undefined
      ? { value: latestOf(names), defined: ALWAYS }
      : compileList(names, from, [...at, 'with', 'from']);
  if (!source) return undefined;
  const list = variable(STEP.list);
  const findList = assign('list', [[STEP.list, apply('choose', source.defined, apply('only_list', source.value))]]);
  const locals = [STEP.list, STEP.passed].map((name) => [name, literal(null)] as const);
  const place = [...at, 'with', 'where'];

  if (isJsonObject(where)) {
    const { value, defined } = compileTemplate(names, where, place);
    const run = give('kept', apply('select', list, value), { step: step.slug });
    // As in an expression, a path that no item has takes a judgement. Otherwise a typo would silently keep nothing.
    const paths = Object.keys(where).filter((path) => where[path] !== null);
    const areFound = apply('all', ...paths.map((path) => apply('some_item_has', list, literal(path))));
    const when = apply('all', list, defined, apply('any', apply('is_empty', list), areFound));
    return sequence('filter', [findList, { when, run, otherwise: judge() }], { locals });
  }

  const condition = typeof where === 'string' && compileCondition({ ...names, isFiltering: true }, where, place);
  if (!condition) return undefined;
  // Each item gives a list of itself, an empty list, or null if it lacks what the condition names.
  const verdict = apply('choose', condition.value, listing(variable(STEP.candidate)), listing());
  const testEach: Block = {
    kind: 'each',
    id: 'items',
    over: list,
    as: STEP.candidate,
    indexAs: STEP.index,
    max: Number.MAX_SAFE_INTEGER,
    concurrency: 1,
    body: give('', apply('choose', condition.defined, verdict)),
    output: STEP.passed,
  };
  const tested = apply('compact', variable(STEP.passed));
  const isMechanical = apply('all', list, apply('any', apply('is_empty', list), not(apply('is_empty', tested))));
  const run = give('kept', apply('flatten', tested, literal(1)), { step: step.slug });
  const parts = [findList, { when: list, run: testEach }, { when: isMechanical, run, otherwise: judge() }];
  return sequence('filter', parts, { locals });
}
