import type { Problem } from '../../../diagnostics/report.ts';
import { didYouMean } from '../../../diagnostics/suggest.ts';
import { listNames, quote } from '../../../diagnostics/wording.ts';
import { FINISHED, type Outline, type OutlinedStep } from '../outline.ts';

/** Why a step cannot jump to an id. */
export function explainJump({ byId }: Outline, from: OutlinedStep, id: string): Problem {
  const owner = byId.get(id)?.list.owner;
  if (owner === undefined) {
    const near = didYouMean(id, byId.keys()) ?? didYouMean(id, [FINISHED]);
    const hint = near ?? `The steps are ${listNames([...byId.keys()])}. ${FINISHED} ends the run.`;
    return { code: 'unknown_step', message: `There is no step ${quote(id)} to jump to.`, hint };
  }
  if (isInside(from, owner)) {
    const message = `${quote(id)} is another branch of ${quote(owner.id)}, and branches cannot jump to one another.`;
    return { code: 'bad_jump', message, hint: `Move it after ${quote(owner.id)}.` };
  }
  const message = `${quote(id)} is inside ${quote(owner.id)}, and a jump cannot go into a loop or a branch.`;
  return { code: 'bad_jump', message, hint: `Jump to ${quote(owner.id)} itself, or move the step out of it.` };
}

function isInside({ list: { owner } }: OutlinedStep, outer: OutlinedStep): boolean {
  return owner !== undefined && (owner === outer || isInside(owner, outer));
}
