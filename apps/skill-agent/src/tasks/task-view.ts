import type { Failure } from '@belay/engine';
import {
  type AgentArtifact,
  consentUrlOf,
  type ItemStore,
  type Principal,
  type RelayedTask,
  readJson,
  relayedTaskSchema,
  SKILLS,
  type StoredItem,
  viewCompensation,
  viewItem,
  type WorkItem,
  type WorkItems,
} from '@belay/runtime';
import type { TaskHead, TaskState, TaskStore } from '@belay/store';
import type { Json, JsonObject } from '@belay/workflow-model';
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
  /** Where `state` has no word for it: a relayed task's state at its agent, or that the task waits for a consent. */
  readonly remoteState?: 'rejected' | 'canceled' | 'auth-required';
  /** A remote agent's own. */
  readonly metadata?: JsonObject | undefined;
  /** A remote agent replied with `statusMessage`, and made no task. */
  readonly isMessage?: boolean;
  /** Empty if they were not asked for. */
  readonly artifacts: readonly AgentArtifact[];
  /** False while a remote agent may add to them. */
  readonly hasAllChunks: boolean;
  /** What a remote agent has said between the caller's last message and its present status. */
  readonly notes: readonly TaskMessage[];
  readonly history: readonly TaskMessage[];
}

export interface TaskDetail {
  readonly historyLength?: number | undefined;
  readonly withResult?: boolean;
  /** Decides which link to a consent is shown. Without one, it is the link that asks its user to sign in. */
  readonly viewer?: Principal;
}

export function isFinal(state: TaskState): boolean {
  return state === 'completed' || state === 'failed' || state === 'canceled';
}

export function isRelayed({ agent }: TaskHead): boolean {
  return agent.startsWith('agents/');
}

/** The head names the run and the work item to read, so the view shows the task as it was when the head was read. */
export async function viewTask(
  { tasks, items, workItems }: { tasks: TaskStore; items: ItemStore; workItems: WorkItems },
  head: TaskHead,
  { historyLength = LONGEST_HISTORY, withResult = true, viewer }: TaskDetail = {},
): Promise<Task> {
  const { namespace, state, itemId, runId, hidden } = head;
  const most = Math.min(historyLength, LONGEST_HISTORY);
  const hasResult = state === 'completed' && (withResult || isRelayed(head)) && !hidden;
  const [item, outcome, exchanges, progress] = await Promise.all([
    itemId === null ? null : items.read(namespace, itemId),
    hasResult || ((state === 'failed' || state === 'canceled') && !hidden) ? tasks.outcome(namespace, runId) : null,
    most > 0 ? tasks.messages(head, isRelayed(head) ? LONGEST_HISTORY : most) : [],
    head.hasProgress && !hasResult ? tasks.progress(head) : null,
  ]);
  const failure: Failure | null = JSON.parse(outcome?.error ?? 'null');
  const question = item
    ? questionOf(workItems.viewFor(viewer, item))
    : state === 'input-required'
      ? skillQuestionOf(head)
      : null;
  const result = hasResult ? readJson(outcome?.output ?? null) : undefined;
  const remote = isRelayed(head) ? readRelayed(result ?? readJson(progress)) : undefined;
  const own = {
    ...head,
    ...(item?.kind === 'authorization' && ({ remoteState: 'auth-required' } as const)),
    statusMessage: question ?? endingOf(runId, failure, viewCompensation(outcome?.compensation)),
    artifacts: result === undefined || !withResult ? [] : [artifactOf(head, result)],
    hasAllChunks: true,
    notes: [],
    history: historyOf(head, exchanges, remote).slice(-most),
  };
  if (!remote) return own;
  return {
    ...own,
    ...remoteStatus(head, remote, item, failure),
    metadata: remote.metadata,
    isMessage: state === 'completed' && remote.isMessage === true,
    artifacts: withResult ? remote.artifacts : [],
    hasAllChunks: remote.state !== 'working' && remote.state !== 'submitted',
    notes: remote.history.filter(({ turn }) => turn === remote.turn).map(({ message }) => message),
    ...(most === 0 && { history: [] }),
  };
}

/** A person who settles an unknown outcome may give the run any result, which is then shown as a workflow's is. */
function readRelayed(value: Json): RelayedTask | undefined {
  return relayedTaskSchema.safeParse(value).data;
}

/** The remote task's status is shown only if the run has got as far, and is not waiting for something of Belay's own. */
function remoteStatus(
  { state }: TaskHead,
  remote: RelayedTask,
  item: StoredItem | null,
  failure: Failure | null,
): Partial<Task> {
  const said = remote.message && { statusMessage: remote.message };
  if (item) {
    if (item.kind !== 'input') return {};
    return { ...said, ...(remote.state === 'auth-required' && { remoteState: remote.state }) };
  }
  if (failure?.code === 'task_rejected') return { ...said, remoteState: 'rejected' };
  if (failure?.code === 'task_cancelled') return { ...said, remoteState: 'canceled' };
  return remote.state === state || (remote.state === 'submitted' && state === 'working') ? { ...said } : {};
}

function historyOf(
  head: TaskHead,
  exchanges: readonly { message: string; item: StoredItem | null }[],
  remote: RelayedTask | undefined,
): TaskMessage[] {
  let turn = 0;
  return exchanges.flatMap(({ message, item: answered }, index) => {
    const sent: TaskMessage = JSON.parse(message);
    if (remote && (answered?.kind ?? 'input') === 'input') {
      turn++;
      return [sent, ...remote.history.filter((said) => said.turn === turn).map((said) => said.message)];
    }
    if (answered) return [questionOf(viewItem(answered)), sent];
    // After the first message, only the choice of a skill answers no work item.
    return index === 0 ? [sent] : [skillQuestionOf(head), sent];
  });
}

/** Belay's own agent always gives a data part. */
function artifactOf({ agent }: TaskHead, result: Json): AgentArtifact {
  const part = agent !== '' && typeof result === 'string' ? { text: result } : { data: result };
  return { id: 'result', name: 'result', description: '', parts: [part] };
}

function questionOf(item: WorkItem): TaskMessage {
  const { id, kind, prompt, data, schema, version, quorum, answers } = item;
  const url = consentUrlOf(item);
  const progress = quorum && { version, quorum, answers };
  return {
    id,
    role: 'agent',
    parts: [
      { text: url === undefined ? prompt : `${prompt}\n${url}` },
      { data: { workItemId: id, kind, prompt, data, schema, ...progress } },
    ],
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
