// A tool that runs as a task answers its call with the task's id, and Belay then asks after the task. From that point the
// tool has begun: a request that fails says nothing about it, and the call is never sent again.
import { addAbortListener } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallOutcome, RemoteOutcome } from '@belay/engine';
import type { CallRequest } from '@belay/runtime';
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { INVALID_PARAMS, MISSING_CAPABILITY } from '../proof.ts';
import { plainJson, resultTooLarge } from '../results/call-result.ts';
import type { Connection } from './connection.ts';
import { CAPABILITIES } from './questions/elicitation.ts';
import { readInputRequired, resumption } from './questions/input-required.ts';
import { type Reply, textOfError } from './reply.ts';
import type { RequestOptions } from './requests.ts';
import { outcomeOfResult } from './tool-result.ts';
import { OVERSIZED } from './wire/inbound.ts';

const EXTENSION = 'io.modelcontextprotocol/tasks';

/** From 2026-07-28, a request says with this that it can take a task. */
export const TAKES_TASKS = {
  'io.modelcontextprotocol/clientCapabilities': { ...CAPABILITIES, extensions: { [EXTENSION]: {} } },
};

const POLL_TIMEOUT_MS = 30_000;
/** In a row, and a second apart, for a task that is followed within its call. */
const MOST_LOST_POLLS = 600;
const CANCEL_TIMEOUT_MS = 2000;
const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 30_000;

/** What is kept between two polls. The journal stores it if the task outlives the connection. */
const taskState = z.object({
  taskId: z.string(),
  /** When the task began, or was last answered. */
  since: z.number(),
  /** The keys of the questions that have been answered. A server may go on showing them for a while. */
  answered: z.array(z.string()),
  /** The questions that the open work item shows. */
  asking: z.looseObject({ keys: z.array(z.string()) }).optional(),
});

type TaskState = z.infer<typeof taskState>;

export interface TaskHost {
  readonly connection: Connection;
  /** For messages, such as `The tool "crm.export"`. */
  readonly source: string;
  readonly resultBytes: number;
}

/** Whether the server refused a call only because the request did not say that it can take a task. */
export function wantsTask(reply: Reply): boolean {
  if (reply.kind !== 'rpc_error' || reply.code !== MISSING_CAPABILITY || !isJsonObject(reply.data)) return false;
  const { requiredCapabilities: wanted } = reply.data;
  return isJsonObject(wanted) && isJsonObject(wanted.extensions) && EXTENSION in wanted.extensions;
}

/** The task that a call was answered with, in either revision's form. */
export function taskIn(result: JsonObject): JsonObject | undefined {
  if (isJsonObject(result.task) && 'taskId' in result.task && !result.structuredContent) return result.task;
  return result.resultType === 'task' ? result : undefined;
}

export function storedTask(state: Json | undefined): TaskState | undefined {
  return isJsonObject(state) && 'taskId' in state ? taskState.parse(state) : undefined;
}

export function firstPoll(taskId: string): Extract<CallOutcome, { kind: 'pending' }> {
  return pending({ taskId, since: Date.now(), answered: [] });
}

/** The pause is a quarter of the task's age, or the server's own interval if that is longer. */
function pending(state: TaskState, intervalMs?: Json): Extract<CallOutcome, { kind: 'pending' }> {
  const wanted = Math.max((Date.now() - state.since) / 4, typeof intervalMs === 'number' ? intervalMs : 0);
  const afterMs = Math.round(Math.min(Math.max(wanted, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS));
  return { kind: 'pending', state: plainJson(state), afterMs };
}

/** One poll of a task of 2026-07-28. Sending an answer twice is harmless, since a task never reuses a question's key. */
export async function pollTask(host: TaskHost, request: CallRequest, before: TaskState): Promise<CallOutcome> {
  const { connection, source, resultBytes } = host;
  const { asking, ...state } = before;
  const { taskId } = state;
  const options = {
    signal: request.signal,
    timeoutMs: Math.min(POLL_TIMEOUT_MS, request.timeoutMs),
    meta: TAKES_TASKS,
  };
  if (asking) {
    const answers = resumption({ state: plainJson(asking), answer: request.resume?.answer ?? null });
    const reply = await connection.request('tasks/update', { taskId, ...answers }, options);
    if (reply.kind === 'answer')
      return pending({ taskId, since: Date.now(), answered: [...state.answered, ...asking.keys] });
    // If the answer was refused, the next poll shows whether the task has ended or still asks.
    return isRefusal(reply) ? pending({ ...state, since: Date.now() }) : lostPoll(host, taskId, reply);
  }
  const reply = await connection.request('tasks/get', { taskId }, options);
  const ended = reply.kind === 'answer' ? endOf(host, reply.result, request.wantsWhole) : lostPoll(host, taskId, reply);
  if (ended && ended.kind !== 'interrupted') return ended;
  const leftMs = state.since + request.timeoutMs - Date.now();
  if (leftMs <= 0) return stopLateTask(host, request, taskId);
  if (ended || reply.kind !== 'answer') return ended ?? pending(state);

  const { status, statusMessage, inputRequests, pollIntervalMs } = reply.result;
  if (typeof statusMessage === 'string') request.onProgress({ progress: 0, message: statusMessage });
  const asked = Object.entries(status === 'input_required' && isJsonObject(inputRequests) ? inputRequests : {});
  const open = asked.filter(([key, question]) => question !== null && !state.answered.includes(key));
  if (open.length === 0) {
    const next = pending(state, pollIntervalMs);
    return { ...next, afterMs: Math.min(next.afterMs, leftMs) };
  }
  const read = readInputRequired({ inputRequests: Object.fromEntries(open) }, source, resultBytes);
  if (read.kind === 'question') return { ...read, state: plainJson({ ...state, asking: read.state }) };
  await cancelTask(host, taskId);
  const message = 'message' in read ? read.message : `${source} asked for more input.`;
  return { kind: 'refused', code: 'tool_error', message, uncertain: true };
}

async function stopLateTask(host: TaskHost, { timeoutMs }: CallRequest, taskId: string): Promise<CallOutcome> {
  const ended = await cancelTask(host, taskId);
  if (ended.kind !== 'refused') return ended;
  const message = `${host.source} did not finish within ${timeoutMs / 1000} s, so its task was told to stop.`;
  return { kind: 'refused', code: 'timed_out', message, uncertain: true };
}

/** Tells the task to stop, and says how it ended. It may have finished first. */
export async function cancelTask(host: TaskHost, taskId: string): Promise<RemoteOutcome> {
  const { connection, source } = host;
  const options = { timeoutMs: CANCEL_TIMEOUT_MS, ...(connection.isStateless && { meta: TAKES_TASKS }) };
  await connection.request('tasks/cancel', { taskId }, options);
  const reply = connection.isStateless ? await connection.request('tasks/get', { taskId }, options) : undefined;
  const ended = reply?.kind === 'answer' ? endOf(host, reply.result) : undefined;
  if (ended?.kind === 'result' || ended?.kind === 'error' || ended?.kind === 'refused') return ended;
  const message = `${source} did not confirm that it stopped the task ${taskId}.`;
  return { kind: 'refused', code: 'not_cancelled', message, uncertain: true };
}

/** Polls a task of 2026-07-28 to its end within one call, for a task that only this connection can reach. */
export async function followTask(host: TaskHost, request: CallRequest, taskId: string): Promise<CallOutcome> {
  const { signal } = request;
  let outcome: CallOutcome = firstPoll(taskId);
  let resume: NonNullable<CallRequest['resume']> = { state: outcome.state, answer: null };
  let misses = 0;
  while (!signal.aborted) {
    misses = outcome.kind === 'interrupted' ? misses + 1 : 0;
    if (misses > MOST_LOST_POLLS) break;
    if (outcome.kind === 'question') {
      const stopped = Promise.withResolvers<null>();
      using _ = addAbortListener(AbortSignal.any([signal, host.connection.closing]), () => stopped.resolve(null));
      const answer = await Promise.race([request.ask(outcome.question), stopped.promise]);
      resume = { state: outcome.state, answer };
    } else if (outcome.kind === 'pending') {
      resume = { state: outcome.state, answer: null };
      await pause(outcome.afterMs, signal, host.connection);
    } else if (outcome.kind === 'interrupted' && host.connection.isUsable) await pause(1000, signal, host.connection);
    else break;
    if (!signal.aborted) outcome = await pollTask(host, { ...request, resume }, taskState.parse(resume.state));
  }
  const hasEnded = outcome.kind === 'result' || outcome.kind === 'error';
  if ((signal.aborted && !hasEnded) || (outcome.kind === 'interrupted' && host.connection.isUsable))
    outcome = await cancelTask(host, taskId);
  // As for any call whose outcome is unknown, the engine repeats it if that is safe, and otherwise asks a person.
  if (outcome.kind !== 'refused' || !outcome.uncertain) return outcome;
  return { kind: outcome.code === 'timed_out' ? 'timed_out' : 'interrupted', message: outcome.message };
}

/**
 * Waits for a task of 2025-11-25, which belongs to the session. `tasks/result` stays open until the task ends, and the
 * server asks its questions meanwhile.
 */
export async function awaitTask(
  host: TaskHost,
  request: CallRequest,
  taskId: string,
  mayAsk: boolean,
): Promise<CallOutcome> {
  const { connection, source, resultBytes } = host;
  const { signal } = request;
  let deadline = performance.now() + request.timeoutMs;
  const ask: CallRequest['ask'] = async (question) => {
    const askedAt = performance.now();
    const answer = await request.ask(question);
    deadline += performance.now() - askedAt;
    return answer;
  };
  const asker: RequestOptions['asker'] = { ask, mayAsk };
  for (let misses = 0; !signal.aborted && performance.now() < deadline; misses++) {
    const timeoutMs = deadline - performance.now();
    const reply = await connection.request('tasks/result', { taskId }, { signal, timeoutMs, asker });
    if (reply.kind === 'timed_out') break;
    if (reply.kind === 'rpc_error' && reply.code === OVERSIZED) return resultTooLarge(source, resultBytes);
    // Only the status tells a failed task from a failed request, and a failed task's result need not have `isError`.
    const look = await connection.request('tasks/get', { taskId }, { signal, timeoutMs: POLL_TIMEOUT_MS });
    const task = look.kind === 'answer' ? look.result : {};
    const isGone = isRefusal(look) || !connection.isUsable;
    if (reply.kind === 'answer' && (look.kind === 'answer' || isGone))
      return outcomeOfResult(
        task.status === 'failed' ? { ...reply.result, isError: true } : reply.result,
        source,
        resultBytes,
        request.wantsWhole,
      );
    if (task.status === 'failed' && reply.kind === 'rpc_error')
      return { kind: 'interrupted', message: brokenTask(source, task.statusMessage ?? reply.message) };
    if (task.status === 'cancelled')
      return { kind: 'interrupted', message: `${source} had its task cancelled at the server.` };
    if (!signal.aborted && reply.kind !== 'answer' && (isGone || (task.status === 'completed' && isRefusal(reply))))
      return {
        kind: 'interrupted',
        message: `${source} began the task ${taskId}, and its result cannot be read: ${reply.message}`,
      };
    await pause(
      Math.min(SHORTEST_PAUSE_MS * 2 ** misses, LONGEST_PAUSE_MS, deadline - performance.now()),
      signal,
      connection,
    );
  }
  await cancelTask(host, taskId);
  if (signal.aborted) return { kind: 'interrupted', message: `${source} was stopped before it finished.` };
  return { kind: 'timed_out', message: `${source} did not finish within ${request.timeoutMs / 1000} s.` };
}

/** Undefined while the task goes on. */
function endOf({ source, resultBytes }: TaskHost, task: JsonObject, wantsWhole?: boolean): CallOutcome | undefined {
  const { status, result, error, statusMessage } = task;
  if (status === 'working' || status === 'input_required') return undefined;
  if (status === 'completed' && isJsonObject(result)) return outcomeOfResult(result, source, resultBytes, wantsWhole);
  if (status === 'failed') {
    const message = brokenTask(source, isJsonObject(error) ? textOfError(error) : statusMessage);
    return { kind: 'refused', code: 'task_failed', message, uncertain: true };
  }
  if (status === 'cancelled')
    return { kind: 'refused', code: 'task_cancelled', message: `${source} had its task cancelled.`, uncertain: true };
  const fault = status === 'completed' ? 'has no "result"' : 'has no "status" that MCP defines';
  return {
    kind: 'refused',
    code: 'task_lost',
    message: `${source} answered with a task that ${fault}.`,
    uncertain: true,
  };
}

/** A tool's own failure is a result with `isError`. A JSON-RPC error after it has begun proves nothing of its effect. */
function brokenTask(source: string, reason: Json | undefined): string {
  return `${source} began a task, which failed in place of giving a result${typeof reason === 'string' ? `: ${reason}` : '.'}`;
}

function isRefusal(reply: Reply): boolean {
  return reply.kind === 'rpc_error' && reply.code === INVALID_PARAMS;
}

/** `interrupted` has the task polled again. "Invalid params" is how a server says that it has no such task. */
function lostPoll(
  { source, resultBytes }: TaskHost,
  taskId: string,
  reply: Exclude<Reply, { kind: 'answer' }>,
): CallOutcome {
  if (reply.kind === 'rpc_error' && reply.code === OVERSIZED) return resultTooLarge(source, resultBytes);
  const message = `${source} began the task ${taskId}, which cannot be read: ${reply.message}`;
  return isRefusal(reply)
    ? { kind: 'refused', code: 'task_lost', message, uncertain: true }
    : { kind: 'interrupted', message };
}

/** Ends early if the call is stopped or the connection closes. */
async function pause(ms: number, signal: AbortSignal, { closing }: Connection): Promise<void> {
  await sleep(Math.max(ms, 0), undefined, { signal: AbortSignal.any([signal, closing]) }).catch(() => {});
}
