import type { CallOutcome, RemoteOutcome } from '@belay/engine';
import type { AgentPart, CallRequest } from '@belay/runtime';
import { z } from 'zod';
import { failureIn } from '../failure.ts';
import { plainJson } from '../results/call-result.ts';
import { type AgentClient, unreadableReply } from './agent-client.ts';
import { textIn } from './read-wire.ts';
import { type Conversation, needsHistory, resultOf, statusOf, type TaskStatus } from './task-status.ts';

/** What the journal stores between two polls of a task. */
export const taskState = z.object({
  task: z.string(),
  context: z.string(),
  /** How the id of each of Belay's own messages begins. */
  ownId: z.string().optional(),
  /** When the task began, or was last answered. */
  since: z.number(),
  answers: z.int(),
  /**
   * `asking` is the question that the open work item shows. `answered` is the id of the last question that was
   * answered. `answeredMessage` is the digest of its message.
   */
  asking: z.object({ id: z.string(), isForm: z.boolean() }).optional(),
  answered: z.string().optional(),
  answeredMessage: z.string().optional(),
  /** The latest progress note that was seen. */
  note: z.object({ digest: z.string(), at: z.number().optional() }).optional(),
  /** The claims of a handoff's tokens. */
  handoff: z.object({ workItemId: z.string(), fromAgent: z.string() }).optional(),
});

export type TaskState = z.infer<typeof taskState>;

const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 30_000;
/** An agent may go on showing a question for a moment after it has taken the answer. */
const STALE_QUESTION_MS = 10_000;

/**
 * Sends the first message. Unless the task has already ended, the outcome is `pending`, so that the task's id is
 * recorded before Belay polls it.
 */
export async function startTask(
  client: AgentClient,
  request: CallRequest,
  parts: readonly AgentPart[],
  handoff: TaskState['handoff'],
): Promise<CallOutcome> {
  const messageId = messageIdOf(request);
  const { remoteContext } = request;
  const known = remoteContext?.id;
  // An agent that has forgotten the context makes a new one. Otherwise no later step could use the thread.
  const reply = await client.send({ messageId, parts, ...(known && { contextId: known }) }).catch((error: unknown) => {
    if (known && isUnknownContext(error)) return client.send({ messageId, parts });
    throw error;
  });
  const given = 'task' in reply ? reply.task.contextId : textIn(reply.message.written, 'contextId');
  if (given !== '') remoteContext?.keep(given);
  if ('message' in reply) {
    if (reply.message.id === messageId && reply.message.role !== 'agent')
      return unreadableReply(client.source, 'its message is the one that Belay sent');
    const result = resultOf(reply.message.parts);
    return result.kind === 'result' ? result : unreadableReply(client.source, result.fault);
  }
  const { id, contextId } = reply.task;
  const ownId = request.idempotencyKey;
  const status = statusOf(reply.task, client.source, { ownId });
  if (hasOutcome(status)) return status;
  if (status.kind === 'unreadable' && (status.hasEnded || id === ''))
    return unreadableReply(client.source, status.fault);
  if (id === '') return unreadableReply(client.source, "its task's id is missing");
  return pending({ task: id, context: contextId, ownId, since: Date.now(), answers: 0, handoff }, status);
}

/** A refusal of the context's id. One such as "context length exceeded" comes after the agent has taken the message. */
const UNKNOWN_CONTEXT =
  /refused: .*(context[ _-]?id|(unknown|invalid|no such) context(?![ _-]?(length|window|size))|\bcontext\b.{0,80}(not found|not exist))/is;

export function isUnknownContext(error: unknown): boolean {
  const failure = failureIn(error);
  return failure?.kind === 'error' && UNKNOWN_CONTEXT.test(failure.message);
}

export function hasOutcome(status: TaskStatus): status is RemoteOutcome {
  return status.kind === 'result' || status.kind === 'error' || status.kind === 'refused';
}

/** Polls leave the history out, so it takes a second request if what the agent has to say is nowhere else. */
export async function lookAtTask(client: AgentClient, id: string, conversation: Conversation): Promise<TaskStatus> {
  const task = await client.get(id);
  if (!needsHistory(task, conversation)) return statusOf(task, client.source, conversation);
  // A failure or a question stands without its words. A result does not.
  const whole = await client.get(id, true).catch((error: unknown) => {
    if (task.state === 'completed') throw error;
    return task;
  });
  return statusOf(whole, client.source, conversation);
}

/**
 * Polls the task, and sends the person's answer only if the task still asks the same question. So if this is repeated
 * after a crash, the answer cannot go to a later question.
 */
export async function followTask(
  client: AgentClient,
  request: CallRequest,
  before: TaskState,
  isRepeatable: boolean,
): Promise<CallOutcome> {
  const { asking, ...state } = before;
  const status = await lookAtTask(client, state.task, state);
  if (status.kind === 'working') return pending(state, status);
  if (status.kind === 'unreadable') {
    // A task that has not ended counts as a failed poll. The engine makes a limited number of those, then asks a person.
    const failure = unreadableReply(client.source, status.fault);
    if (!status.hasEnded) return failure;
    return { kind: 'refused', code: 'bad_agent_reply', message: failure.message, uncertain: true };
  }
  if (status.kind !== 'asking') return status;
  // A question that was only in the history is not found there once its answer follows it.
  const mayBeStale = status.id === state.answered || (state.answeredMessage !== undefined && !status.message);
  if (mayBeStale && Date.now() - state.since < STALE_QUESTION_MS) return pending(state);
  if (status.id !== asking?.id) return ask(status, state);

  const answer = request.resume?.answer ?? null;
  const part = typeof answer === 'string' && !asking.isForm ? { text: answer } : { data: answer };
  const next = { ...state, answers: state.answers + 1 };
  const messageId = `${messageIdOf(request)}:answer-${next.answers}`;
  // Someone at the other Belay may answer between the poll and this message. Naming the work item keeps this answer
  // from being applied to the next question.
  const about = status.item === null ? {} : { metadata: { workItemId: status.item } };
  const context = state.context === '' ? {} : { contextId: state.context };
  const answeredMessage = status.message ?? state.answeredMessage;
  let after: TaskStatus | undefined;
  try {
    const reply = await client.send({ messageId, taskId: state.task, ...context, parts: [part], ...about });
    // An agent that replies only once the task has ended may not keep it for another look.
    after = 'task' in reply ? statusOf(reply.task, client.source, { ...state, answeredMessage }) : undefined;
    if (after && hasOutcome(after)) return after;
  } catch (error) {
    const failure = failureIn(error);
    if (failure?.kind === 'error' || (failure?.kind === 'refused' && failure.code !== 'limit_exceeded'))
      return ask(
        { ...status, question: { ...status.question, prompt: `${failure.message} ${status.question.prompt}` } },
        next,
      );
    // An answer that may have arrived counts as given. If the task goes on asking, a person answers again.
    if (isRepeatable || failure?.kind === 'not_sent') throw error;
  }
  return pending({ ...next, since: Date.now(), answered: status.id, answeredMessage }, after);
}

function ask({ id, isForm, question }: Extract<TaskStatus, { kind: 'asking' }>, state: TaskState): CallOutcome {
  return { kind: 'question', question, state: plainJson({ ...state, asking: { id, isForm } }) };
}

/**
 * Belay polls the task: every 0.1 seconds at first, and less often as it gets older, up to 30 seconds. The pause is a
 * quarter of the task's age. `seen` is the status that it has just read.
 */
function pending(state: TaskState, seen?: TaskStatus): CallOutcome {
  const note = (seen?.kind === 'working' && seen.note) || state.note;
  const afterMs = Math.min(Math.max(Math.round((Date.now() - state.since) / 4), SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
  return { kind: 'pending', state: plainJson({ ...state, note }), afterMs };
}

/**
 * Each of a step's `retries` gets a new message id. Otherwise the agent would take it for a duplicate, and not do the
 * work again.
 */
export function messageIdOf({
  idempotencyKey,
  round,
  origin,
}: Pick<CallRequest, 'idempotencyKey' | 'round' | 'origin'>): string {
  const count = round + (origin?.round ?? 0);
  return count === 0 ? idempotencyKey : `${idempotencyKey}:retry-${count}`;
}
