import type { Failure } from '@belay/engine';
import { type ItemStore, readJson, SKILLS, type StoredItem, viewCompensation, viewItem } from '@belay/runtime';
import type { TaskHead, TaskState, TaskStore } from '@belay/store';
import type { Json } from '@belay/workflow-model';
import type { TaskMessage } from './task-message.ts';

/** What a task with no skill asks, in the fields of a work item. */
export const WHICH_SKILL = {
  kind: 'input',
  prompt: [
    'Which skill do you want? Answer with a data part {"skill": NAME, "input": {...}}.',
    ...Object.entries(SKILLS).map(([name, { description }]) => `- ${name}: ${description}`),
    '- run_<id>: Runs the published workflow of that id.',
  ].join('\n'),
  data: { skills: Object.keys(SKILLS) },
  schema: { type: 'object', required: ['skill'], properties: { skill: { type: 'string' }, input: {} } },
};

const LONGEST_HISTORY = 100;

export interface Task extends TaskHead {
  /** What the task is asking, or why it failed. */
  readonly statusMessage: TaskMessage | null;
  /** Present once the task has completed, unless it was not asked for. */
  readonly result?: Json;
  readonly history: readonly TaskMessage[];
}

export interface TaskDetail {
  readonly historyLength?: number | undefined;
  readonly withResult?: boolean;
}

export function isFinal(state: TaskState): boolean {
  return state === 'completed' || state === 'failed' || state === 'canceled';
}

/** The head names the run and the work item to read, so the view shows the task as it was when the head was read. */
export async function viewTask(
  { tasks, items }: { tasks: TaskStore; items: ItemStore },
  head: TaskHead,
  { historyLength = LONGEST_HISTORY, withResult = true }: TaskDetail = {},
): Promise<Task> {
  const { namespace, state, itemId, runId, hidden } = head;
  const most = Math.min(historyLength, LONGEST_HISTORY);
  const hasResult = state === 'completed' && withResult && !hidden;
  const [item, outcome, exchanges] = await Promise.all([
    itemId === null ? null : items.read(namespace, itemId),
    hasResult || ((state === 'failed' || state === 'canceled') && !hidden) ? tasks.outcome(namespace, runId) : null,
    most > 0 ? tasks.messages(head, most) : [],
  ]);
  const history = exchanges.flatMap(({ message, item: answered }, index) => {
    const sent: TaskMessage = JSON.parse(message);
    if (answered) return [questionOf(answered), sent];
    // After the first message, only the choice of a skill answers no work item.
    return index === 0 ? [sent] : [skillQuestionOf(head), sent];
  });
  const failure: Failure | null = JSON.parse(outcome?.error ?? 'null');
  const question = item ? questionOf(item) : state === 'input-required' ? skillQuestionOf(head) : null;
  return {
    ...head,
    statusMessage: question ?? endingOf(runId, failure, viewCompensation(outcome?.compensation)),
    ...(hasResult && { result: readJson(outcome?.output ?? null) }),
    history: history.slice(-most),
  };
}

function questionOf(item: StoredItem): TaskMessage {
  const { id, kind, prompt, data, schema, version, quorum, answers } = viewItem(item);
  const progress = quorum && { version, quorum, answers };
  return {
    id,
    role: 'agent',
    parts: [{ text: prompt }, { data: { workItemId: id, kind, prompt, data, schema, ...progress } }],
  };
}

function skillQuestionOf({ id }: TaskHead): TaskMessage {
  return { id: `${id}-question`, role: 'agent', parts: [{ text: WHICH_SKILL.prompt }, { data: WHICH_SKILL }] };
}

function endingOf(runId: string, failure: Failure | null, compensation: { status: string } | null): TaskMessage | null {
  if (!failure) return compensation && { id: `${runId}-undone`, role: 'agent', parts: [{ data: { compensation } }] };
  const { code, message, outcome } = failure;
  const error = { code, message, ...(outcome && { outcome }) };
  return {
    id: `${runId}-failure`,
    role: 'agent',
    parts: [{ text: message }, { data: { error, ...(compensation && { compensation }) } }],
  };
}
