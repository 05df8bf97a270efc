import { setTimeout as sleep } from 'node:timers/promises';
import { type CallOutcome, type OfferedTool, offerAgent, type RemoteOutcome } from '@belay/engine';
import type {
  AccessTokens,
  AgentPart,
  AgentSettings,
  CallingRun,
  CallRequest,
  PreparedCall,
  ServerTools,
  Unprepared,
} from '@belay/runtime';
import {
  asText,
  type CallTarget,
  isJsonObject,
  type Json,
  type JsonObject,
  messageOf,
  weigh,
} from '@belay/workflow-model';
import { Deadlines } from '../deadlines.ts';
import { asUnprepared, type Failure, FailureError, failureIn } from '../failure.ts';
import { HttpClients } from '../http/http-client.ts';
import { Intake } from '../intake.ts';
import { behalfOf, type OnBehalf } from '../oauth/bearer.ts';
import { limitResult, plainJson } from '../results/call-result.ts';
import { unsentIfAwaitingToken, withWriteCheck } from '../write-check.ts';
import { AgentClient, type Transport } from './agent-client.ts';
import { agentFetch } from './agent-fetch.ts';
import { Concealment } from './concealment.ts';
import { AgentDirectory, type KnownAgent } from './directory.ts';
import { type AgentInterface, readProfile, type Task } from './read-wire.ts';
import { concealmentOf, RelayClient, relayedParts, type SaveRelayed } from './relay.ts';
import { followTask, hasOutcome, lookAtTask, startTask, type TaskState, taskState } from './task-conversation.ts';
import { digestOf, needsHistory, statusOf, textOf } from './task-status.ts';
import { TaskStreams } from './task-streams.ts';

const DEDUPLICATES = 'urn:belay:a2a:deduplicates-messages';
const LOOK_TIMEOUT_MS = 30_000;
/**
 * After a cancel, the first message still gets this long to be answered. The answer holds the task's id, which Belay
 * needs to cancel the task.
 */
const CANCEL_GRACE_MS = 3000;
const CANCEL_PAUSES_MS = [0, 500, 1500];
const CANCEL_TIMEOUT_MS = 2000;
/** Each save of a streamed task writes all of it, so the pause after one grows with its size. */
const SAVED_BYTES_PER_MS = 2000;

export interface AgentOptions {
  readonly agents: ReadonlyMap<string, AgentSettings>;
  readonly resultBytes: number;
  readonly intake: Intake;
  readonly tokens?: AccessTokens | undefined;
  /** Signs a handoff's token. It is missing in a process that only lists tools and runs nothing. */
  readonly signHandoff?: (claims: {
    audience: string;
    workItemId: string;
    fromAgent: string;
    toAgent: string;
  }) => Promise<string>;
  /** Keeps a relayed task for its caller to see. It never rejects. */
  readonly saveRelayed?: (run: CallingRun, ...saved: Parameters<SaveRelayed>) => Promise<void>;
}

type Target = Extract<CallTarget, { kind: 'a2a' | 'handoff' }>;

/** An agent, with the interface of its card at which it is called. */
type ReachableAgent = KnownAgent & { readonly chosen: AgentInterface };

type TaskCall = PreparedCall & Required<Pick<PreparedCall, 'isStillAnnotatedSafe' | 'cancel'>>;

type Exchange = (client: AgentClient) => Promise<CallOutcome>;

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
  readonly #streams = new TaskStreams();

  constructor(options: AgentOptions, deadlines: Deadlines) {
    this.#options = options;
    this.#deadlines = deadlines;
    this.#clients = new HttpClients(options.intake);
    this.#directory = new AgentDirectory(options.agents, this.#clients, options.resultBytes, options.tokens);
  }

  async prepare(target: Target, caller: CallingRun): Promise<PreparedCall | Unprepared> {
    const agent = await this.#find(target.agent, behalfOf(caller));
    const call = 'kind' in agent ? agent : await this.#prepare(agent, target, caller);
    // The callers of an exposed agent, and of a toolset, are not to learn where the agent is.
    const isToolCall = caller.plan.relayedStep !== undefined;
    if (!isRelay(target) && !isToolCall) return call;
    const hide = <Outcome extends CallOutcome>(outcome: Outcome): Outcome =>
      'message' in outcome ? { ...outcome, message: this.#conceal(target.agent, agent, outcome.message) } : outcome;
    if (call.kind !== 'prepared') return hide(call);
    return {
      ...call,
      isStillAnnotatedSafe: () =>
        call.isStillAnnotatedSafe().then((now) => (typeof now === 'boolean' ? now : hide(now))),
      send: (request) =>
        call
          .send(request)
          .then((outcome) => hide(isToolCall && !('kind' in agent) ? concealAnswer(agent, outcome) : outcome)),
      cancel: async (state) => {
        const ended = await call.cancel(state);
        if (ended.kind !== 'result' || 'kind' in agent) return hide(ended);
        // The task completed before the cancel reached it.
        return { ...ended, value: concealValue(agent, ended.value) };
      },
    };
  }

  /** What an exposed agent's card says of it. */
  async profile(name: string, namespace: string): Promise<ServerTools> {
    const agent = await this.#find(name, { namespace }, { onlyCard: true });
    if ('kind' in agent) return { status: 'down', message: this.#conceal(name, agent, agent.message) };
    const own = plainJson(readProfile(agent.card.written, name));
    return { status: 'up', tools: [], profile: readProfile(concealmentOf(agent).value(own), name) };
  }

  #conceal(name: string, agent: KnownAgent | Unprepared, message: string): string {
    if (!('kind' in agent)) return concealmentOf(agent).failure(message);
    const settings = this.#options.agents.get(name);
    return settings ? new Concealment(settings).failure(message) : message;
  }

  async #prepare(agent: KnownAgent, target: Target, caller: CallingRun): Promise<TaskCall | Unprepared> {
    const { settings, card, origin, source } = agent;
    const hasCredentials =
      target.kind === 'handoff' || agent.bearer !== undefined || [...(await agent.headers())].length > 0;
    const usable = card.interfaces.filter(({ url }) => !hasCredentials || url.origin === origin);
    // The official SDKs disagree on how HTTP+JSON of 0.3 carries a file's bytes.
    const carriesFiles = ({ version, binding }: AgentInterface) => version === '1.0' || binding === 'JSONRPC';
    const chosen = (isRelay(target) && usable.find(carriesFiles)) || usable[0];
    if (!chosen) {
      const message = card.interfaces[0]
        ? `${source} is configured at ${origin}, but its card points to ${card.interfaces[0].url.href}, and credentials are not sent to another origin. Make the two agree.`
        : `${source} has a card that Belay cannot use: ${card.faults.slice(0, 3).join('; ')}.`;
      // Its owner may mend it before the next call.
      this.#directory.forget(target.agent, behalfOf(caller));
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
        const now = await this.#find(target.agent, behalfOf(caller), { fresh: true });
        return 'kind' in now ? now : deduplicates(now);
      },
      send: async (request) => {
        const outcome = await this.#send(reachable, target, caller, request).catch(asFailure);
        // The agent may be stuck. Nothing more is sent to it until it has served its card again.
        if (outcome.kind === 'timed_out') this.#directory.forget(target.agent, behalfOf(caller));
        return outcome.kind === 'result' ? limitResult(outcome.value, source, agent.resultBytes) : outcome;
      },
      cancel: async (written) => {
        const state = taskState.parse(written);
        await this.#streams.drop(state.ownId ?? '');
        return this.#cancel(reachable, target, state);
      },
    };
  }

  /** Describes the agent as a tool that a model can call. */
  async offer(name: string, caller: CallingRun): Promise<OfferedTool[] | Unprepared> {
    const agent = await this.#find(name, behalfOf(caller));
    return 'kind' in agent ? agent : [offerAgent(name, agent.card)];
  }

  close(): void {
    this.#streams.close();
    this.#clients.close();
  }

  #find(
    name: string,
    behalf: OnBehalf,
    options?: Parameters<AgentDirectory['find']>[2],
  ): Promise<KnownAgent | Unprepared> {
    return this.#directory.find(name, behalf, options).catch((error: unknown) => {
      const message = `The card of the agent "${name}" cannot be read: ${messageOf(error)}`;
      return asUnprepared(failureIn(error) ?? { kind: 'refused', code: 'bad_agent_card', message });
    });
  }

  async #send(agent: ReachableAgent, target: Target, caller: CallingRun, request: CallRequest): Promise<CallOutcome> {
    const { timeoutMs, traceparent } = request;
    const sentBytes = Buffer.byteLength(JSON.stringify([request.arguments, request.resume?.answer]));
    const converse = (transport: Transport, exchange: Exchange) =>
      isRelay(target)
        ? this.#relay(agent, target, caller, request, transport, exchange)
        : this.#step(agent, target, request, transport, exchange);
    if (request.resume) {
      const state = taskState.parse(request.resume.state);
      // An agent may take an answer and reply only when it has done the work.
      const sendTimeoutMs = Math.max(timeoutMs, LOOK_TIMEOUT_MS);
      const limits = { signal: request.signal, timeoutMs: LOOK_TIMEOUT_MS, sendTimeoutMs, traceparent, sentBytes };
      return converse(this.#transport(agent, target, state.handoff, limits), (client) =>
        followTask(client, request, state, agent.settings.repeatable ?? deduplicates(agent)),
      );
    }
    const { from = null, work_item: item } = request.arguments;
    const workItemId = typeof item === 'string' ? item : request.idempotencyKey;
    const handoff =
      target.kind === 'handoff' ? { workItemId, fromAgent: from === null ? caller.plan.id : asText(from) } : undefined;
    const afterGrace = new AbortController();
    request.signal.addEventListener('abort', () => setTimeout(() => afterGrace.abort(), CANCEL_GRACE_MS).unref());
    const signal = request.signal.aborted ? request.signal : afterGrace.signal;
    const transport = this.#transport(agent, target, handoff, {
      signal,
      timeoutMs,
      traceparent,
      sentBytes,
      mayWrite: request.mayWrite,
    });
    const written = partsOf(request.arguments, target);
    const parts = isRelay(target) ? relayedParts(request.arguments, written) : written;
    return converse(transport, (client) => startTask(client, request, parts, handoff));
  }

  /** Makes one exchange for a step, and reports the task's status messages as the step's progress. */
  async #step(
    agent: ReachableAgent,
    target: Target,
    request: CallRequest,
    transport: Transport,
    exchange: Exchange,
  ): Promise<CallOutcome> {
    const client = new AgentClient(agent.source, agent.chosen, transport);
    const outcome = await exchange(client);
    if (outcome.kind !== 'pending') return this.#streams.drop(request.idempotencyKey).then(() => outcome);
    const { since } = taskState.parse(outcome.state);
    let reported = request.resume && taskState.parse(request.resume.state).note?.digest;
    const report = ({ state, message }: Task) => {
      if (state !== 'working' || !message || digestOf(message) === reported) return;
      reported = digestOf(message);
      request.onProgress({
        progress: (Date.now() - since) / 1000,
        message: concealmentOf(agent).text(textOf(message.parts)),
      });
    };
    if (client.seen && !this.#streams.claim(request.idempotencyKey)?.isOpen) report(client.seen);
    // A task that ends before its first poll is not worth a stream.
    if (request.resume) this.#subscribe(agent, target, request, outcome.state, report);
    return outcome;
  }

  /** Makes one exchange for a relayed task. A message opens a stream, which goes on saving the task afterwards. */
  async #relay(
    agent: ReachableAgent,
    target: Target,
    caller: CallingRun,
    request: CallRequest,
    transport: Transport,
    exchange: Exchange,
  ): Promise<CallOutcome> {
    const key = request.idempotencyKey;
    const streams = { wantsStream: agent.card.streams && this.#streams.hasRoom, earlier: this.#streams.claim(key) };
    const relay = new RelayClient(agent, transport, request.arguments, streams);
    let bytes = 0;
    const save: SaveRelayed = async (task, remote) => {
      bytes = weigh(task);
      if (bytes > agent.resultBytes) return;
      await this.#options.saveRelayed?.(caller, task, remote);
      request.onProgress({ progress: 0 });
    };
    const show = async (task: Task) => {
      await relay.show(task, save);
      await sleep(Math.min(bytes, agent.resultBytes) / SAVED_BYTES_PER_MS);
    };
    const reached = await exchange(relay);
    if (reached.kind !== 'pending' || relay.stream) await this.#streams.drop(key);
    const outcome = await relay.conclude(reached, save);
    if (outcome.kind !== 'pending') await relay.stream?.close();
    else if (relay.stream) this.#streams.keep(key, relay.stream, show);
    else this.#subscribe(agent, target, request, outcome.state, show);
    return outcome;
  }

  /**
   * Only in 1.0. A subscription of 0.3 need not begin with the task, and makes the Python SDK store each later chunk
   * twice.
   */
  #subscribe(
    agent: ReachableAgent,
    target: Target,
    request: CallRequest,
    state: Json,
    listener: (task: Task) => Promise<void> | void,
  ): void {
    if (!agent.card.streams || agent.chosen.version !== '1.0' || target.kind === 'handoff') return;
    const limits = { signal: new AbortController().signal, timeoutMs: LOOK_TIMEOUT_MS };
    const client = new AgentClient(agent.source, agent.chosen, this.#transport(agent, target, undefined, limits));
    this.#streams.reopen(request.idempotencyKey, () => client.subscribe(taskState.parse(state).task), listener);
  }

  async #cancel(agent: ReachableAgent, target: Target, state: TaskState): Promise<RemoteOutcome> {
    const limits = { signal: new AbortController().signal, timeoutMs: CANCEL_TIMEOUT_MS };
    const client = new AgentClient(agent.source, agent.chosen, this.#transport(agent, target, state.handoff, limits));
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

  #transport(agent: ReachableAgent, target: Target, handoff: TaskState['handoff'], limits: Limits): Transport {
    const headers = async () => {
      const own = await agent.headers();
      const claims = handoff && { ...handoff, audience: agent.settings.url, toAgent: target.agent };
      const token = claims && (await this.#options.signHandoff?.(claims));
      if (token) own.set('x-handoff-token', token);
      if (limits.traceparent) own.set('traceparent', limits.traceparent);
      return own;
    };
    return async (request, operation) => {
      const timeoutMs = (operation === 'send' && limits.sendTimeoutMs) || limits.timeoutMs;
      const check = operation === 'send' ? { mayWrite: limits.mayWrite } : undefined;
      const reply = await this.#deadlines.run(
        agent.source,
        { signal: limits.signal, timeoutMs, isHeldBack: agent.client.isHeldBack },
        (signal) =>
          withWriteCheck(check, () => agentFetch({ ...agent, headers }, request, signal, limits.sentBytes)).catch(
            asFailure,
          ),
      );
      if ('kind' in reply) throw new FailureError(unsentIfAwaitingToken(check, reply));
      return reply;
    };
  }
}

/** For a process that reads cards and calls no agent. */
export function createCardReader(
  agents: AgentOptions['agents'],
  resultBytes: number,
  tokens?: AccessTokens,
): Pick<Agents, 'profile' | 'close'> {
  return new Agents({ agents, resultBytes, tokens, intake: new Intake() }, new Deadlines());
}

function concealAnswer(agent: KnownAgent, outcome: CallOutcome): CallOutcome {
  if (outcome.kind === 'result') return { ...outcome, value: concealValue(agent, outcome.value) };
  if (outcome.kind !== 'question') return outcome;
  const { prompt, schema, data } = outcome.question;
  const shown = concealValue(agent, schema);
  const question = {
    ...outcome.question,
    prompt: concealmentOf(agent).text(prompt),
    schema: isJsonObject(shown) ? shown : schema,
    ...(data !== undefined && { data: concealValue(agent, data) }),
  };
  return { ...outcome, question };
}

/** A value that nests too deeply is refused later. */
function concealValue(agent: KnownAgent, value: Json): Json {
  return Number.isFinite(weigh(value)) ? concealmentOf(agent).value(value) : value;
}

function isRelay(target: Target): boolean {
  return target.kind === 'a2a' && target.relay === true;
}

function asFailure(error: unknown): Failure {
  const failure = failureIn(error);
  if (failure) return failure;
  throw error;
}

function deduplicates({ card }: KnownAgent): boolean {
  return card.extensions.includes(DEDUPLICATES);
}

function partsOf({ message = null, skill = null, input = null }: JsonObject, { kind }: Target): AgentPart[] {
  const text = message === null ? [] : [{ text: asText(message) }];
  if (skill !== null) return [...text, { data: { skill, input: input ?? {} } }];
  if (kind === 'handoff') return [{ data: { input } }];
  return input === null && text.length > 0 ? text : [...text, { data: input ?? {} }];
}
