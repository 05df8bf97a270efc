import { quote } from '../../../diagnostics/wording.ts';
import type { OutlinedStep } from '../outline.ts';
import type { Survey } from '../survey.ts';
import { Spread } from './spread.ts';

export function checkReachability(survey: Survey): void {
  if (!survey.complete) return;
  const { document, report } = survey.checking;
  const spread = new Spread(survey);
  spread.run(1);
  const isReached = (step: OutlinedStep): boolean => spread.at(survey.entryOf(step)) !== 0;
  for (const step of survey.outline.all) {
    const { owner } = step.list;
    if (report.isFull('warning')) return;
    if (isReached(step) || (owner && !isReached(owner))) continue;
    report.warn(document.locate([...step.path, 'id']), {
      code: 'unreachable_step',
      message: `No path leads to the step ${quote(step.id)}, so it never runs.`,
      hint: owner
        ? 'Jump to it, or remove it.'
        : 'Name it in another step\'s "next", or remove it. A run starts at the first step, and ends at one with no "next".',
    });
  }
}
