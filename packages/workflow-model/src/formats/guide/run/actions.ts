import { didYouMean } from '../../../diagnostics/suggest.ts';
import { quote } from '../../../diagnostics/wording.ts';
import { apply, literal, mapping, variable } from '../../../expressions/build.ts';
import type { Block } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { give } from '../../../plan/set-blocks.ts';
import { sectionKey } from '../guidance.ts';
import type { GuideStep } from '../guide.ts';
import { approval } from './approval.ts';
import { compileFilter } from './filter.ts';
import { decide, judgement, type Subject } from './judgement.ts';
import { latestOf } from './names.ts';
import { notice } from './notices.ts';
import { sequence } from './sequence.ts';
import { compileTemplate } from './templates.ts';
import { RUN } from './variables.ts';

const APPROVALS = ['confirm', 'await_approval'];
const JUDGED = ['evaluate', 'suggest', 'parse_error'];
const KNOWN = [...APPROVALS, ...JUDGED, 'filter', 'filter_and_present', 'validate', 'present', 'aggregate'];

export function actionOf(step: GuideStep): string | undefined {
  return step.action === undefined ? undefined : sectionKey(step.action);
}

export function isApproval(step: GuideStep): boolean {
  return APPROVALS.includes(actionOf(step) ?? '');
}

/** Whether the step only decides if the job goes on. Such a step does not replace the latest result. */
export function isCheckpoint(step: GuideStep): boolean {
  return isApproval(step) || actionOf(step) === 'validate';
}

export function compileAction(subject: Subject, step: GuideStep): Block {
  const { names, at, text } = subject;
  const { slug } = step;
  const action = actionOf(step) ?? '';
  const judge = () =>
    judgement('judge', subject, {
      step: slug,
      ask: `Give the result of the action "${action}".`,
      schema: { fixed: {} },
      facts: { with: shownValues(subject, step) },
    });

  if (isApproval(step)) {
    return approval(
      'approval',
      slug,
      text,
      mapping({ with: shownValues(subject, step), latest: latestOf(names) }),
      step.requires_approval,
    );
  }
  if (action === 'present') return give('present', latestOf(names), { step: slug });
  if (action === 'validate') {
    const check = step.validation?.check;
    const place = check === undefined ? [...at, 'action'] : [...at, 'validation', 'check'];
    return decide('check', subject, {
      step: slug,
      text: check ?? 'The step finds nothing wrong.',
      at: place,
      isShown: true,
    });
  }
  if (action === 'aggregate') {
    const rounds = variable(RUN.loop);
    const run = give('collect', rounds, { step: slug });
    return sequence('aggregate', [{ when: apply('exists', rounds), run, otherwise: judge() }]);
  }
  const isFilter = action === 'filter' || action === 'filter_and_present';
  const filter = isFilter && compileFilter(subject, step, judge);
  if (filter) return filter;
  const hint = isFilter
    ? 'With an expression in "with.where", it is mechanical.'
    : KNOWN.includes(action)
      ? undefined
      : didYouMean(action, KNOWN);
  notice(names, [...at, 'action'], `The action ${quote(action)} of ${quote(slug)} needs a judgement.`, hint);
  return judge();
}

/** A value that names something undefined is shown as it is written. */
function shownValues({ names, at }: Subject, step: GuideStep): Expression | undefined {
  if (step.with === undefined) return undefined;
  const fields = Object.entries(step.with).map(([key, written]) => {
    if (key === 'where' || key === 'from') return [key, literal(written)] as const;
    const { value, defined } = compileTemplate(names, written, [...at, 'with', key]);
    return [key, apply('choose', defined, value, literal(written))] as const;
  });
  return { kind: 'object', fields };
}
