import { hasEnded, type RunStatus } from '@belay/engine';
import { BelayError, checkOrder, type Guide, type OrderState, START_OF_ORDER } from '@belay/workflow-model';

/** A key outlives any conversation, so after this much silence the order starts afresh. */
const IDLE_MS = 12 * 3_600_000;
/** A call is noted before its run is created. After this, the gateway that noted it is taken for dead. */
const LAUNCH_MS = 60_000;
const MOST_RECENT = 500;
const MOST_HELD = 200;

export interface GuideCall {
  readonly runId: string;
  readonly tool: string;
  /** Of the tool's name and the arguments. */
  readonly digest: string;
  /** Why it is out of order, if it is. */
  readonly warning: string | null;
  readonly at: number;
}

/** One caller's calls to one guide. */
export interface GuideSession {
  readonly revision: number;
  readonly lastCallAt: number;
  /** Where the calls before `recent` have led. */
  readonly order: OrderState;
  /** Some call has completed, which is when `settings.requires_approval` has been met. */
  readonly started: boolean;
  /** From the oldest call that has not ended on, in the order of their arrival. */
  readonly recent: readonly (GuideCall & { readonly completed: boolean })[];
  /** Calls whose result the caller has yet to collect. A repeat joins them. */
  readonly held: readonly GuideCall[];
}

/** By run id. A run that does not exist has no entry. */
export type Statuses = ReadonlyMap<string, RunStatus>;

export const NEW_SESSION: GuideSession = {
  revision: 0,
  lastCallAt: 0,
  order: START_OF_ORDER,
  started: false,
  recent: [],
  held: [],
};

/** Takes in what has become of the calls. Only one that has completed moves the order on for good. */
export function catchUp(
  session: GuideSession,
  { guide, revision }: { readonly guide: Guide; readonly revision: number },
  statuses: Statuses,
  now: number,
): GuideSession {
  const exists = ({ runId, at }: Pick<GuideCall, 'runId' | 'at'>) => statuses.has(runId) || now - at < LAUNCH_MS;
  const held = session.held.filter(exists);
  const calls = session.recent
    .map((call) => ({ ...call, completed: call.completed || statuses.get(call.runId) === 'completed' }))
    .filter((call) => call.completed || (exists(call) && !isOver(call, statuses)));
  // A replica that read the guide a moment before it changed must not take the session back.
  if (revision > session.revision || now - session.lastCallAt > IDLE_MS) return { ...NEW_SESSION, revision, held };
  // A call that stays open while very many others pass it no longer counts.
  const open = calls.findIndex(({ completed }, index) => !completed && calls.length - index < MOST_RECENT);
  const past = open === -1 ? calls : calls.slice(0, open);
  return {
    ...session,
    order: orderAfter(
      guide,
      session.order,
      past.filter(({ completed }) => completed),
    ),
    started: session.started || calls.some(({ completed }) => completed),
    recent: calls.slice(past.length),
    held,
  };
}

/**
 * Why the tool is out of order, or null. It must fit both if the open calls fail and if they complete: so no step
 * overtakes an open one, and two racing calls cannot both take one step.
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

/** A call that waits for a person, as after an unknown outcome, is joined by a repeat even before its caller has left. */
export function callToJoin(session: GuideSession, digest: string, statuses: Statuses): GuideCall | undefined {
  const waiting = session.recent.filter(({ runId }) => statuses.get(runId) === 'waiting');
  return [...session.held, ...waiting].find((call) => call.digest === digest);
}

export function withCall(session: GuideSession, call: GuideCall): GuideSession {
  return { ...session, lastCallAt: call.at, recent: [...session.recent, { ...call, completed: false }] };
}

/** Makes room by forgetting the oldest result that was never collected. A call that is still open is never forgotten. */
export function withHeld(session: GuideSession, call: GuideCall, statuses: Statuses): GuideSession {
  const others = session.held.filter(({ runId }) => runId !== call.runId);
  if (others.length < MOST_HELD) return { ...session, held: [...others, call] };
  const spare = others.find((other) => isOver(other, statuses));
  if (spare) return { ...session, held: [...others.filter((other) => other !== spare), call] };
  const message = `${MOST_HELD} of your calls to this guide are still held. Have some answered, or cancel their runs.`;
  throw new BelayError('too_many_held_calls', message);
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
