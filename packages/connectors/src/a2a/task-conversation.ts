import type { CallOutcome } from '@belay/engine';
import type { CallRequest } from '@belay/runtime';
import type { Json, JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { failureIn } from '../failure.ts';
import { plainJson } from '../results/plain-json.ts';
import { readTask, type TaskNews, valueOfMessage } from './read-task.ts';
import type { AgentClient } from './sdk.ts';

/** What the journal keeps between one look at a task and the next. */
export const taskState = z.object({
  task: z.string(),
  context: z.string(),
  /** When the task began, or was last answered. */
  since: z.number(),
  answers: z.int(),
  /** The question that a work item stands for, and the one that was last answered. */
  asking: z.object({ id: z.string(), isForm: z.boolean() }).optional(),
  answered: z.string().optional(),
  /** The claims of a handoff's tokens. */
  handoff: z.object({ workItemId: z.string(), fromAgent: z.string() }).optional(),
});

export type TaskState = z.infer<typeof taskState>;

const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 30_000;
/** An agent may go on showing a question for a moment after it has taken the answer. */
const DIGESTING_MS = 10_000;

/** Sends the first message. Only a task that is over at once ends here: any other has its id recorded first. */
export async function startTask(
  client: AgentClient,
  source: string,
  request: CallRequest,
  parts: Json[],
  handoff: TaskState['handoff'],
): Promise<CallOutcome> {
  const reply = await client.send({ messageId: messageIdOf(request), role: 'ROLE_USER', parts });
  if ('message' in reply) return { kind: 'result', value: valueOfMessage(reply.message) };
  const news = readTask(reply.task, source);
  if (news.kind !== 'working' && news.kind !== 'asking') return news;
  const { id, contextId = '' } = reply.task;
  if (typeof id !== 'string' || typeof contextId !== 'string')
    return { kind: 'interrupted', message: `${source} answered with a task that has no id.` };
  return pending({ task: id, context: contextId, since: Date.now(), answers: 0, handoff });
}

/** Looks before it answers, so that doing this twice never gives one answer to two questions. */
export async function followTask(
  client: AgentClient,
  source: string,
  request: CallRequest,
  before: TaskState,
  isRepeatable: boolean,
): Promise<CallOutcome> {
  const { asking, ...state } = before;
  const news = readTask(await client.get(state.task), source);
  if (news.kind === 'working') return pending(state);
  if (news.kind !== 'asking') return news;
  if (news.id === state.answered && Date.now() - state.since < DIGESTING_MS) return pending(state);
  if (news.id !== asking?.id) return ask(news, state);

  const answer = request.resume?.answer ?? null;
  const part: JsonObject = typeof answer === 'string' && !asking.isForm ? { text: answer } : { data: answer };
  const next = { ...state, answers: state.answers + 1 };
  const messageId = `${messageIdOf(request)}:answer-${next.answers}`;
  // Someone at the other end may answer between the look and this message, which must then not answer the next question.
  const about: JsonObject = news.item === null ? {} : { metadata: { workItemId: news.item } };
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
        { ...news, question: { ...news.question, prompt: `${failure.message} ${news.question.prompt}` } },
        next,
      );
    // An answer that may have arrived counts as given. If the task goes on asking, a person answers again.
    if (isRepeatable || failure?.kind === 'not_sent') throw error;
  }
  return pending({ ...next, since: Date.now(), answered: news.id });
}

function ask({ id, isForm, question }: Extract<TaskNews, { kind: 'asking' }>, state: TaskState): CallOutcome {
  return { kind: 'question', question, state: plainJson({ ...state, asking: { id, isForm } }) };
}

/** The pause grows with the task's age, so its end is noticed within a quarter of the time that it took. */
function pending(state: TaskState): CallOutcome {
  const afterMs = Math.min(Math.max(Math.round((Date.now() - state.since) / 4), SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
  return { kind: 'pending', state: plainJson(state), afterMs };
}

/** A step's own retry is a new request for the work, which an agent must not take for a repeat of the last. */
function messageIdOf({ idempotencyKey, round, origin }: CallRequest): string {
  const count = round + (origin?.round ?? 0);
  return count === 0 ? idempotencyKey : `${idempotencyKey}:retry-${count}`;
}
