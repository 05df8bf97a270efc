import { setTimeout as sleep } from 'node:timers/promises';
import { type CallOutcome, type OfferedTool, offerAgent, type RemoteOutcome } from '@belay/engine';
import type { AgentSettings, CallingRun, CallRequest, PreparedCall, Unprepared } from '@belay/runtime';
import { asText, type CallTarget, type JsonObject, messageOf } from '@belay/workflow-model';
import type { Deadlines } from '../deadlines.ts';
import { asUnprepared, type Failure, FailureError, failureIn } from '../failure.ts';
import { HttpClients } from '../http/http-client.ts';
import type { Intake } from '../intake.ts';
import { limitResult } from '../results/call-result.ts';
import { withWriteCheck } from '../write-check.ts';
import { AgentClient, type OutgoingPart } from './agent-client.ts';
import { agentFetch } from './agent-fetch.ts';
import { AgentDirectory, type KnownAgent } from './directory.ts';
import type { AgentInterface } from './read-wire.ts';
import { followTask, hasOutcome, lookAtTask, startTask, type TaskState, taskState } from './task-conversation.ts';
import { needsHistory, statusOf } from './task-status.ts';

const DEDUPLICATES = 'urn:belay:a2a:deduplicates-messages';
const LOOK_TIMEOUT_MS = 30_000;
/**
 * After a cancel, the first message still gets this long to be answered. The answer holds the task's id, which Belay
 * needs to cancel the task.
 */
const CANCEL_GRACE_MS = 3000;
const CANCEL_PAUSES_MS = [0, 500, 1500];
const CANCEL_TIMEOUT_MS = 2000;

export interface AgentOptions {
  readonly agents: ReadonlyMap<string, AgentSettings>;
  readonly resultBytes: number;
  readonly intake: Intake;
  /** Signs a handoff's token. It is missing in a process that only lists tools and runs nothing. */
  readonly signHandoff?: (claims: {
    audience: string;
    workItemId: string;
    fromAgent: string;
    toAgent: string;
  }) => Promise<string>;
}

type Target = Extract<CallTarget, { kind: 'a2a' | 'handoff' }>;

/** An agent, with the interface of its card at which it is called. */
type ReachableAgent = KnownAgent & { readonly chosen: AgentInterface };

interface Limits extends Pick<CallRequest, 'signal' | 'timeoutMs' | 'traceparent' | 'mayWrite'> {
  /** For a message, if that gets longer than a look at the task. */
  readonly sendTimeoutMs?: number;
  readonly sentBytes?: number;
}

/** Calls to A2A agents. Each send is one short exchange: the engine keeps the task between them. */
export class Agents {
  readonly #options: AgentOptions;
  readonly #deadlines: Deadlines;
  readonly #clients: HttpClients;
  readonly #directory: AgentDirectory;

  constructor(options: AgentOptions, deadlines: Deadlines) {
    this.#options = options;
    this.#deadlines = deadlines;
    this.#clients = new HttpClients(options.intake);
    this.#directory = new AgentDirectory(options.agents, this.#clients, options.resultBytes);
  }

  async prepare(target: Target, caller: CallingRun): Promise<PreparedCall | Unprepared> {
    const agent = await this.#find(target.agent, caller);
    if ('kind' in agent) return agent;
    const { settings, card, origin, source } = agent;
    const hasCredentials = target.kind === 'handoff' || [...(await agent.headers())].length > 0;
    const chosen = card.interfaces.find(({ url }) => !hasCredentials || url.origin === origin);
    if (!chosen) {
      const message = card.interfaces[0]
        ? `${source} is configured at ${origin}, but its card points to ${card.interfaces[0].url.href}, and credentials are not sent to another origin. Make the two agree.`
        : `${source} has a card that Belay cannot use: ${card.faults.slice(0, 3).join('; ')}.`;
      // Its owner may mend it before the next call.
      this.#directory.forget(target.agent, caller.namespace);
      return { kind: 'refused', code: 'bad_agent_card', message };
    }
    const reachable = { ...agent, chosen };
    return {
      kind: 'prepared',
      policy: {
        repeatable: settings.repeatable,
        annotatedSafe: deduplicates(agent),
        requiresApproval: settings.requiresApproval,
        ...(settings.approvals && { approvals: settings.approvals }),
      },
      isStillAnnotatedSafe: async () => {
        const now = await this.#find(target.agent, caller, true);
        return 'kind' in now ? now : deduplicates(now);
      },
      send: async (request) => {
        const outcome = await this.#send(reachable, target, caller, request).catch(asFailure);
        // The agent may be stuck. Nothing more is sent to it until it has served its card again.
        if (outcome.kind === 'timed_out') this.#directory.forget(target.agent, caller.namespace);
        return outcome.kind === 'result' ? limitResult(outcome.value, source, agent.resultBytes) : outcome;
      },
      cancel: (state) => this.#cancel(reachable, target, taskState.parse(state)),
    };
  }

  /** Describes the agent as a tool that a model can call. */
  async offer(name: string, caller: CallingRun): Promise<OfferedTool[] | Unprepared> {
    const agent = await this.#find(name, caller);
    return 'kind' in agent ? agent : [offerAgent(name, agent.card)];
  }

  close(): void {
    this.#clients.close();
  }

  #find(name: string, { namespace }: CallingRun, fresh = false): Promise<KnownAgent | Unprepared> {
    return this.#directory.find(name, namespace, fresh).catch((error: unknown) => {
      const message = `The card of the agent "${name}" cannot be read: ${messageOf(error)}`;
      return asUnprepared(failureIn(error) ?? { kind: 'refused', code: 'bad_agent_card', message });
    });
  }

  async #send(agent: ReachableAgent, target: Target, caller: CallingRun, request: CallRequest): Promise<CallOutcome> {
    const { timeoutMs, traceparent } = request;
    const sentBytes = Buffer.byteLength(JSON.stringify([request.arguments, request.resume?.answer]));
    if (request.resume) {
      const state = taskState.parse(request.resume.state);
      // An agent may take an answer and reply only when it has done the work.
      const sendTimeoutMs = Math.max(timeoutMs, LOOK_TIMEOUT_MS);
      const limits = { signal: request.signal, timeoutMs: LOOK_TIMEOUT_MS, sendTimeoutMs, traceparent, sentBytes };
      const client = this.#client(agent, target, state.handoff, limits);
      return followTask(client, request, state, agent.settings.repeatable ?? deduplicates(agent));
    }
    const { from = null, work_item: item } = request.arguments;
    const workItemId = typeof item === 'string' ? item : request.idempotencyKey;
    const handoff =
      target.kind === 'handoff' ? { workItemId, fromAgent: from === null ? caller.plan.id : asText(from) } : undefined;
    const afterGrace = new AbortController();
    request.signal.addEventListener('abort', () => setTimeout(() => afterGrace.abort(), CANCEL_GRACE_MS).unref());
    const signal = request.signal.aborted ? request.signal : afterGrace.signal;
    const client = this.#client(agent, target, handoff, {
      signal,
      timeoutMs,
      traceparent,
      sentBytes,
      mayWrite: request.mayWrite,
    });
    return startTask(client, request, partsOf(request.arguments, target), handoff);
  }

  async #cancel(agent: ReachableAgent, target: Target, state: TaskState): Promise<RemoteOutcome> {
    const limits = { signal: new AbortController().signal, timeoutMs: CANCEL_TIMEOUT_MS };
    const client = this.#client(agent, target, state.handoff, limits);
    const look = () => lookAtTask(client, state.task, state).catch(() => undefined);
    for (const pause of CANCEL_PAUSES_MS) {
      await sleep(pause);
      const status = await client.cancel(state.task).then(
        (task) =>
          task.state === 'completed' && needsHistory(task, state) ? look() : statusOf(task, agent.source, state),
        // If the cancel is refused, the task has usually ended already, so read it to learn how.
        (error: unknown) => (failureIn(error)?.kind === 'timed_out' ? undefined : look()),
      );
      // A failed request says nothing about how the task ended, so try again.
      if (status && hasOutcome(status)) return status;
    }
    return {
      kind: 'refused',
      code: 'not_cancelled',
      message: `${agent.source} did not confirm that it stopped the task ${state.task}.`,
      uncertain: true,
    };
  }

  #client(agent: ReachableAgent, target: Target, handoff: TaskState['handoff'], limits: Limits): AgentClient {
    const headers = async () => {
      const own = await agent.headers();
      const claims = handoff && { ...handoff, audience: agent.settings.url, toAgent: target.agent };
      const token = claims && (await this.#options.signHandoff?.(claims));
      if (token) own.set('x-handoff-token', token);
      if (limits.traceparent) own.set('traceparent', limits.traceparent);
      return own;
    };
    return new AgentClient(agent.source, agent.chosen, async (request, operation) => {
      const timeoutMs = (operation === 'send' && limits.sendTimeoutMs) || limits.timeoutMs;
      const reply = await this.#deadlines.run(
        agent.source,
        { signal: limits.signal, timeoutMs, isHeldBack: agent.client.isHeldBack },
        (signal) =>
          withWriteCheck(operation === 'send' ? limits.mayWrite : undefined, () =>
            agentFetch({ ...agent, headers }, request, signal, limits.sentBytes),
          ).catch(asFailure),
      );
      if ('kind' in reply) throw new FailureError(reply);
      return reply;
    });
  }
}

function asFailure(error: unknown): Failure {
  const failure = failureIn(error);
  if (failure) return failure;
  throw error;
}

function deduplicates({ card }: KnownAgent): boolean {
  return card.extensions.includes(DEDUPLICATES);
}

function partsOf({ message = null, skill = null, input = null }: JsonObject, { kind }: Target): OutgoingPart[] {
  const text = message === null ? [] : [{ text: asText(message) }];
  if (skill !== null) return [...text, { data: { skill, input: input ?? {} } }];
  if (kind === 'handoff') return [{ data: { input } }];
  return input === null && text.length > 0 ? text : [...text, { data: input ?? {} }];
}
