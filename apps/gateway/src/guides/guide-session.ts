import { hasEnded, type RunStatus } from '@belay/engine';
import { checkOrder, type Guide, type OrderState, START_OF_ORDER } from '@belay/workflow-model';

/**
 * A session that has been idle for this long starts the guide's order again, since an API key outlives any one
 * conversation.
 */
const IDLE_MS = 12 * 3_600_000;
/**
 * A call is recorded before its run is created. If the run still does not exist after this long, the gateway is assumed
 * to have died and the call is dropped.
 */
const LAUNCH_MS = 60_000;
const MOST_RECENT = 500;

export interface GuideCall {
  readonly runId: string;
  readonly tool: string;
  /** Identical calls have the same. */
  readonly digest: string;
  /** Why it is out of order, if it is. */
  readonly warning: string | null;
  readonly at: number;
}

/** One caller's calls to one guide. */
export interface GuideSession {
  readonly revision: number;
  readonly lastCallAt: number;
  /** The position in the guide's order after all the calls that came before `recent`. */
  readonly order: OrderState;
  /** True once any call has completed. A guide's `settings.requires_approval` applies only until then. */
  readonly started: boolean;
  /** The oldest call that has not ended and the calls after it, in order of arrival. */
  readonly recent: readonly (GuideCall & { readonly completed: boolean })[];
}

/** By run id. A run that does not exist has no entry. */
export type Statuses = ReadonlyMap<string, RunStatus>;

export const NEW_SESSION: GuideSession = {
  revision: 0,
  lastCallAt: 0,
  order: START_OF_ORDER,
  started: false,
  recent: [],
};

/**
 * Updates the session from the current statuses of its calls' runs. Only completed calls advance `order`. Failed and
 * cancelled ones are dropped from `recent`.
 */
export function catchUp(
  session: GuideSession,
  { guide, revision }: { readonly guide: Guide; readonly revision: number },
  statuses: Statuses,
  now: number,
): GuideSession {
  const exists = ({ runId, at }: Pick<GuideCall, 'runId' | 'at'>) => statuses.has(runId) || now - at < LAUNCH_MS;
  const calls = session.recent
    .map((call) => ({ ...call, completed: call.completed || statuses.get(call.runId) === 'completed' }))
    .filter((call) => call.completed || (exists(call) && !isOver(call, statuses)));
  // Only a newer revision resets the session. A replica that still has the older revision must not reset it back.
  if (revision > session.revision || now - session.lastCallAt > IDLE_MS) return { ...NEW_SESSION, revision };
  // Once `MOST_RECENT` calls have piled up from an unfinished call on, that call is no longer waited for.
  const open = calls.findIndex(({ completed }, index) => !completed && calls.length - index < MOST_RECENT);
  const past = open === -1 ? calls : calls.slice(0, open);
  return {
    revision: session.revision,
    lastCallAt: session.lastCallAt,
    order: orderAfter(
      guide,
      session.order,
      past.filter(({ completed }) => completed),
    ),
    started: session.started || calls.some(({ completed }) => completed),
    recent: calls.slice(past.length),
  };
}

/**
 * Says why calling the tool now is out of order, or gives null. The call must be in order both if the unfinished calls
 * fail and if they complete. So a step cannot overtake an unfinished one, and two concurrent calls cannot both count as
 * the same step.
 */
export function orderProblem({ order, recent }: GuideSession, guide: Guide, tool: string): string | null {
  const completed = recent.filter((call) => call.completed);
  const refusal = [completed, recent]
    .map((calls) => checkOrder(guide, orderAfter(guide, order, calls), tool))
    .find((verdict) => !verdict.inOrder);
  if (!refusal) return null;
  const open = recent.findLast((call) => !call.completed && call.warning === null);
  return open ? `${refusal.message} Your call of ${JSON.stringify(open.tool)} has not ended yet.` : refusal.message;
}

export function withCall(session: GuideSession, call: GuideCall): GuideSession {
  return { ...session, lastCallAt: call.at, recent: [...session.recent, { ...call, completed: false }] };
}

function isOver({ runId }: Pick<GuideCall, 'runId'>, statuses: Statuses): boolean {
  return hasEnded(statuses.get(runId) ?? 'queued');
}

function orderAfter(guide: Guide, from: OrderState, calls: GuideSession['recent']): OrderState {
  return calls.reduce((state, { tool, warning }) => {
    const verdict = warning === null ? checkOrder(guide, state, tool) : undefined;
    return verdict?.inOrder ? verdict.state : state;
  }, from);
}
