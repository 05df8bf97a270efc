import { listNames, quote } from '../../diagnostics/wording.ts';
import type { Guide, GuideJob, GuideStep } from './guide.ts';
import { neededBy } from './read-jobs.ts';

/** How far a conversation has come. It is JSON, and never has more entries than the guide has steps and jobs. */
export type OrderState = {
  /** For each job under way, how many of its tool steps are done. One call may fit several jobs, and moves them all. */
  readonly under_way: readonly { readonly job: string; readonly calls: number }[];
  readonly done: readonly string[];
};

export const START_OF_ORDER: OrderState = { under_way: [], done: [] };

export type OrderVerdict =
  /** `state` holds once the call has been made. */
  | { readonly inOrder: true; readonly state: OrderState }
  | { readonly inOrder: false; readonly expected: readonly string[]; readonly message: string };

type Place = OrderState['under_way'][number];

/** Whether a call fits the guide's jobs. One that does not leaves the state as it was. */
export function checkOrder(guide: Guide, state: OrderState, tool: string): OrderVerdict {
  const stepsByJob = new Map(guide.jobs.map((job) => [job.id, toolSteps(job)]));
  const stepsOf = (job: string) => stepsByJob.get(job) ?? [];
  const users = guide.jobs.filter(({ id }) => stepsOf(id).some((step) => step.tool === tool));
  if (users.length === 0) return { inOrder: true, state };

  const nextTool = ({ job, calls }: Place) => stepsOf(job)[calls]?.tool;
  const loopingTool = ({ job, calls }: Place) => {
    const step = stepsOf(job)[calls - 1];
    return (step?.loop?.over ?? step?.loop?.until) === undefined ? undefined : step?.tool;
  };
  const unmet = (job: GuideJob) =>
    neededBy(guide.jobs, job).filter(({ id }) => stepsOf(id).length > 0 && !state.done.includes(id));
  const starts = guide.jobs.filter((job) => unmet(job).length === 0).map(({ id }) => ({ job: id, calls: 0 }));

  const moved = [...state.under_way, ...starts]
    .filter((place) => nextTool(place) === tool)
    .map(({ job, calls }) => ({ job, calls: calls + 1 }));
  if (moved.length === 0 && !state.under_way.some((place) => loopingTool(place) === tool)) {
    const wanted = new Set(users.flatMap((job) => [job, ...unmet(job)]).map(({ id }) => id));
    const leads = ({ job }: Place) => wanted.has(job);
    const going = state.under_way.filter((place) => nextTool(place) !== undefined);
    const places = going.some(leads) ? going.filter(leads) : [...going, ...starts.filter(leads)];
    return outOfOrder(tool, [...new Set(places.flatMap((place) => nextTool(place) ?? []))]);
  }

  const stayed = state.under_way.filter((place) => nextTool(place) !== tool || loopingTool(place) === tool);
  const open = [...stayed, ...moved].filter((place) => (nextTool(place) ?? loopingTool(place)) !== undefined);
  const finished = moved.filter((place) => nextTool(place) === undefined).map(({ job }) => job);
  return {
    inOrder: true,
    state: {
      under_way: [...new Map(open.map((place) => [`${place.calls} ${place.job}`, place])).values()],
      done: [...new Set([...state.done, ...finished])],
    },
  };
}

function toolSteps(job: GuideJob): GuideStep[] {
  return job.steps.filter((step) => step.tool !== undefined);
}

function outOfOrder(tool: string, expected: readonly string[]): OrderVerdict {
  const next = `${expected.length > 1 ? 'one of ' : ''}${listNames(expected)}`;
  return { inOrder: false, expected, message: `${quote(tool)} is out of order. The guide expects ${next} next.` };
}
