import { listNames, quote } from '../../diagnostics/wording.ts';

// Type aliases rather than interfaces, so that they count as JSON. A chat's plan and its variables hold these shapes.

/** All that the order check knows of a job. */
export type JobOrder = {
  readonly id: string;
  /** The jobs with tool steps that it needs, directly or not. */
  readonly needs: readonly string[];
  readonly steps: readonly { readonly tool: string; readonly loops: boolean }[];
};

/** How far a conversation has come. It is JSON, and never has more entries than the guide has steps and jobs. */
export type OrderState = {
  /** For each job under way, how many of its tool steps are done. One call may fit several jobs, and moves them all. */
  readonly under_way: readonly { readonly job: string; readonly calls: number }[];
  readonly done: readonly string[];
};

export const START_OF_ORDER: OrderState = { under_way: [], done: [] };

export type OrderQuestion = { readonly jobs: readonly JobOrder[]; readonly state: OrderState; readonly tool: string };

export type OrderVerdict =
  /** `state` holds once the call has been made. */
  | { readonly inOrder: true; readonly state: OrderState }
  | { readonly inOrder: false; readonly expected: readonly string[]; readonly message: string };

type Place = OrderState['under_way'][number];

export function fitOrder({ jobs, state, tool }: OrderQuestion): OrderVerdict {
  const stepsByJob = new Map(jobs.map(({ id, steps }) => [id, steps]));
  const users = jobs.filter(({ steps }) => steps.some((step) => step.tool === tool));
  if (users.length === 0) return { inOrder: true, state };

  const nextTool = ({ job, calls }: Place) => stepsByJob.get(job)?.[calls]?.tool;
  const loopingTool = ({ job, calls }: Place) => {
    const step = stepsByJob.get(job)?.[calls - 1];
    return step?.loops ? step.tool : undefined;
  };
  const unmet = ({ needs }: JobOrder) => needs.filter((id) => !state.done.includes(id));
  const starts = jobs.filter((job) => unmet(job).length === 0).map(({ id }) => ({ job: id, calls: 0 }));

  const moved = [...state.under_way, ...starts]
    .filter((place) => nextTool(place) === tool)
    .map(({ job, calls }) => ({ job, calls: calls + 1 }));
  if (moved.length === 0 && !state.under_way.some((place) => loopingTool(place) === tool)) {
    const wanted = new Set(users.flatMap((job) => [job.id, ...unmet(job)]));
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

function outOfOrder(tool: string, expected: readonly string[]): OrderVerdict {
  const next = `${expected.length > 1 ? 'one of ' : ''}${listNames(expected)}`;
  return { inOrder: false, expected, message: `${quote(tool)} is out of order. The guide expects ${next} next.` };
}
