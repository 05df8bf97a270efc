import { setTimeout as sleep } from 'node:timers/promises';
import { type CallOutcome, type OfferedTool, offerAgent, type RemoteOutcome } from '@belay/engine';
import type { AgentSettings, CallingRun, CallRequest, PreparedCall, Unprepared } from '@belay/runtime';
import { asText, type CallTarget, type Json, type JsonObject, messageOf } from '@belay/workflow-model';
import type { Deadlines } from '../deadlines.ts';
import { asUnprepared, type Failure, failureIn } from '../failure.ts';
import { HttpClients } from '../http/http-client.ts';
import type { Intake } from '../intake.ts';
import { agentFetch } from './agent-fetch.ts';
import { AgentDirectory, type KnownAgent } from './directory.ts';
import { readTask } from './read-task.ts';
import type { AgentClient } from './sdk.ts';
import { followTask, startTask, type TaskState, taskState } from './task-conversation.ts';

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
    const usable = card.supportedInterfaces.filter(({ url }) => !hasCredentials || URL.parse(url)?.origin === origin);
    if (usable.length === 0 && card.supportedInterfaces[0]) {
      const message = `${source} is configured at ${origin}, but its card points to ${card.supportedInterfaces[0].url}, and credentials are not sent to another origin. Make the two agree.`;
      return { kind: 'refused', code: 'bad_agent_card', message };
    }
    const reachable = { ...agent, card: { ...card, supportedInterfaces: usable } };
    return {
      kind: 'prepared',
      policy: {
        repeatable: settings.repeatable,
        annotatedSafe: deduplicates(agent),
        requiresApproval: settings.requiresApproval,
      },
      isStillAnnotatedSafe: async () => {
        const now = await this.#find(target.agent, caller, true);
        return 'kind' in now ? now : deduplicates(now);
      },
      send: async (request) => {
        const outcome = await this.#send(reachable, target, caller, request);
        // The agent may be stuck. Nothing more is sent to it until it has served its card again.
        if (outcome.kind === 'timed_out') this.#directory.forget(target.agent, caller.namespace);
        return outcome;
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

  #send(agent: KnownAgent, target: Target, caller: CallingRun, request: CallRequest): Promise<CallOutcome> {
    const { source } = agent;
    if (request.resume) {
      const state = taskState.parse(request.resume.state);
      const limits = { signal: request.signal, timeoutMs: LOOK_TIMEOUT_MS, traceparent: request.traceparent };
      return this.#exchange(agent, target, state.handoff, limits, (client) =>
        followTask(client, source, request, state, agent.settings.repeatable ?? deduplicates(agent)),
      );
    }
    const { from = null, work_item: item } = request.arguments;
    const workItemId = typeof item === 'string' ? item : request.idempotencyKey;
    const handoff =
      target.kind === 'handoff' ? { workItemId, fromAgent: from === null ? caller.plan.id : asText(from) } : undefined;
    const afterGrace = new AbortController();
    request.signal.addEventListener('abort', () => setTimeout(() => afterGrace.abort(), CANCEL_GRACE_MS).unref());
    const signal = request.signal.aborted ? request.signal : afterGrace.signal;
    const limits = { signal, timeoutMs: request.timeoutMs, traceparent: request.traceparent };
    const parts = partsOf(request.arguments, target);
    return this.#exchange(agent, target, handoff, limits, (client) =>
      startTask(client, source, request, parts, handoff),
    );
  }

  async #cancel(agent: KnownAgent, target: Target, state: TaskState): Promise<RemoteOutcome> {
    const limits = { signal: new AbortController().signal, timeoutMs: CANCEL_TIMEOUT_MS };
    for (const pause of CANCEL_PAUSES_MS) {
      await sleep(pause);
      // If the cancel is refused, the task has usually ended already, so read it to learn how.
      const look = await this.#exchange(agent, target, state.handoff, limits, async (client) => ({
        task: await client.cancel(state.task).catch(() => client.get(state.task)),
      }));
      // A failed request says nothing about how the task ended, so try again.
      if (!('task' in look)) continue;
      const status = readTask(look.task, agent.source);
      if (status.kind === 'result' || status.kind === 'error' || status.kind === 'refused') return status;
    }
    return {
      kind: 'refused',
      code: 'not_cancelled',
      message: `${agent.source} did not confirm that it stopped the task ${state.task}.`,
      uncertain: true,
    };
  }

  #exchange<Outcome>(
    agent: KnownAgent,
    target: Target,
    handoff: TaskState['handoff'],
    limits: Pick<CallRequest, 'signal' | 'timeoutMs' | 'traceparent'>,
    talk: (client: AgentClient) => Promise<Outcome>,
  ): Promise<Outcome | Failure> {
    const headers = async () => {
      const own = await agent.headers();
      const claims = handoff && { ...handoff, audience: agent.settings.url, toAgent: target.agent };
      const token = claims && (await this.#options.signHandoff?.(claims));
      if (token) own.set('x-handoff-token', token);
      if (limits.traceparent) own.set('traceparent', limits.traceparent);
      return own;
    };
    return this.#deadlines.run<Outcome | Failure>(
      agent.source,
      { ...limits, isHeldBack: agent.client.isHeldBack },
      async (signal) => {
        try {
          const { openClient } = await import('./sdk.ts');
          return await talk(await openClient(agent.card, agentFetch({ ...agent, headers }, signal), agent.source));
        } catch (error) {
          return failureIn(error) ?? Promise.reject(error);
        }
      },
    );
  }
}

function deduplicates({ card }: KnownAgent): boolean {
  return card.capabilities?.extensions.some(({ uri }) => uri === DEDUPLICATES) === true;
}

function partsOf({ message = null, skill = null, input = null }: JsonObject, { kind }: Target): Json[] {
  const text = message === null ? [] : [{ text: asText(message) }];
  if (skill !== null) return [...text, { data: { skill, input: input ?? {} } }];
  if (kind === 'handoff') return [{ data: { input } }];
  return input === null && text.length > 0 ? text : [...text, { data: input ?? {} }];
}
