import type { CallOutcome } from '@belay/engine';
import type { CallRequest } from '@belay/runtime';
import type { Json, JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { failureIn } from '../failure.ts';
import { plainJson } from '../results/call-result.ts';
import { readTask, type TaskStatus, valueOfMessage } from './read-task.ts';
import type { AgentClient } from './sdk.ts';

/** What the journal stores between two polls of a task. */
export const taskState = z.object({
  task: z.string(),
  context: z.string(),
  /** When the task began, or was last answered. */
  since: z.number(),
  answers: z.int(),
  /**
   * `asking` is the question that the open work item shows. `answered` is the id of the last question that was
   * answered.
   */
  asking: z.object({ id: z.string(), isForm: z.boolean() }).optional(),
  answered: z.string().optional(),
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
  source: string,
  request: CallRequest,
  parts: Json[],
  handoff: TaskState['handoff'],
): Promise<CallOutcome> {
  const reply = await client.send({ messageId: messageIdOf(request), role: 'ROLE_USER', parts });
  if ('message' in reply) return { kind: 'result', value: valueOfMessage(reply.message) };
  const status = readTask(reply.task, source);
  if (status.kind !== 'working' && status.kind !== 'asking') return status;
  const { id, contextId = '' } = reply.task;
  if (typeof id !== 'string' || typeof contextId !== 'string')
    return { kind: 'interrupted', message: `${source} answered with a task that has no id.` };
  return pending({ task: id, context: contextId, since: Date.now(), answers: 0, handoff });
}

/**
 * Polls the task, and sends the person's answer only if the task still asks the same question. So if this is repeated
 * after a crash, the answer cannot go to a later question.
 */
export async function followTask(
  client: AgentClient,
  source: string,
  request: CallRequest,
  before: TaskState,
  isRepeatable: boolean,
): Promise<CallOutcome> {
  const { asking, ...state } = before;
  const status = readTask(await client.get(state.task), source);
  if (status.kind === 'working') return pending(state);
  if (status.kind !== 'asking') return status;
  if (status.id === state.answered && Date.now() - state.since < STALE_QUESTION_MS) return pending(state);
  if (status.id !== asking?.id) return ask(status, state);

  const answer = request.resume?.answer ?? null;
  const part: JsonObject = typeof answer === 'string' && !asking.isForm ? { text: answer } : { data: answer };
  const next = { ...state, answers: state.answers + 1 };
  const messageId = `${messageIdOf(request)}:answer-${next.answers}`;
  // Someone at the other Belay may answer between the poll and this message. Naming the work item keeps this answer
  // from being applied to the next question.
  const about: JsonObject = status.item === null ? {} : { metadata: { workItemId: status.item } };
  try {
    await client.send({
      messageId,
      taskId: state.task,
      contextId: state.context,
      role: 'ROLE_USER',
      parts: [part],
      ...about,
    });
  } catch (error) {
    const failure = failureIn(error);
    if (failure?.kind === 'error' || failure?.kind === 'refused')
      return ask(
        { ...status, question: { ...status.question, prompt: `${failure.message} ${status.question.prompt}` } },
        next,
      );
    // An answer that may have arrived counts as given. If the task goes on asking, a person answers again.
    if (isRepeatable || failure?.kind === 'not_sent') throw error;
  }
  return pending({ ...next, since: Date.now(), answered: status.id });
}

function ask({ id, isForm, question }: Extract<TaskStatus, { kind: 'asking' }>, state: TaskState): CallOutcome {
  return { kind: 'question', question, state: plainJson({ ...state, asking: { id, isForm } }) };
}

/**
 * Belay polls the task: every 0.1 seconds at first, and less often as it gets older, up to 30 seconds. The pause is a
 * quarter of the task's age.
 */
function pending(state: TaskState): CallOutcome {
  const afterMs = Math.min(Math.max(Math.round((Date.now() - state.since) / 4), SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
  return { kind: 'pending', state: plainJson(state), afterMs };
}

/**
 * Each of a step's `retries` gets a new message id. Otherwise the agent would take it for a duplicate, and not do the
 * work again.
 */
function messageIdOf({ idempotencyKey, round, origin }: CallRequest): string {
  const count = round + (origin?.round ?? 0);
  return count === 0 ? idempotencyKey : `${idempotencyKey}:retry-${count}`;
}
