/** What a task means for the step that waits for it: a result, a failure, a question, or more waiting. */
import { hash } from 'node:crypto';
import type { ItemKind, Question, RemoteOutcome } from '@belay/engine';
import { isJsonObject, type Json } from '@belay/workflow-model';
import { valueOfText } from '../results/call-result.ts';
import { field, type Message, type Part, quote, type Task, textIn } from './read-wire.ts';

export type TaskStatus =
  | RemoteOutcome
  | { readonly kind: 'working'; readonly note?: ProgressNote }
  /** `hasEnded` is true if the task is complete, so that no later look will find it otherwise. */
  | { readonly kind: 'unreadable'; readonly fault: string; readonly hasEnded: boolean }
  /**
   * `id` is different for each question of a task. `message` is the digest of the message that asks, if there is one.
   * `isForm` is true if the agent wants data and not text. `item` is the id of the work item, if the agent is another
   * Belay.
   */
  | {
      readonly kind: 'asking';
      readonly id: string;
      readonly message: string | undefined;
      readonly question: Question;
      readonly isForm: boolean;
      readonly item: Json;
    };

/**
 * A status message that was seen while the task was still working. SDKs keep each of those in the history, where nothing
 * marks it as such. `at` is the status's time by the agent's clock, if that is finer than a second.
 */
export interface ProgressNote {
  readonly digest: string;
  readonly at?: number | undefined;
}

/**
 * Some agents send their answer as a working status, and end the task straight afterwards. A poll that happens to fall
 * between the two must not lose the answer.
 */
const STRAIGHT_AFTER_MS = 100;

/** What tells the agent's new messages from the rest of a task's. */
export interface Conversation {
  /** How the id of each of Belay's own messages begins. */
  readonly ownId?: string | undefined;
  /** The digest of the last question that was answered. */
  readonly answeredMessage?: string | undefined;
  /** The latest one that was seen. */
  readonly note?: ProgressNote | undefined;
}

export function statusOf(task: Task, source: string, conversation: Conversation): TaskStatus {
  const message = lastWords(task, conversation);
  const parts = message?.parts ?? [];
  const text = textOf(parts);
  const [data = null] = dataOf(parts);
  const reason = text || textIn(field(data, 'error'), 'message');
  const ended = (how: string) => `${source} ${how}${reason === '' ? '.' : `: ${reason}`}`;
  switch (task.state) {
    case 'submitted':
    case 'working':
      return message && message === task.message
        ? { kind: 'working', note: { digest: digestOf(message), at: timeOf(task) } }
        : { kind: 'working' };
    case 'completed': {
      const made = task.artifacts.flatMap(joinChunks);
      return resultOf(made.length > 0 ? made : parts);
    }
    case 'failed':
      return field(field(data, 'error'), 'outcome') === 'unknown'
        ? { kind: 'refused', code: 'task_failed', message: ended('failed the task'), uncertain: true }
        : { kind: 'error', code: 'task_failed', message: ended('failed the task') };
    case 'rejected':
      return { kind: 'refused', code: 'task_rejected', message: ended('rejected the task') };
    case 'canceled':
      return { kind: 'refused', code: 'task_cancelled', message: ended('cancelled the task') };
    case 'auth-required':
    case 'input-required': {
      const schema = field(data, 'schema');
      // The form of another Belay's consent only declines it. Any answer here must do to go on once it is given.
      const isForm = isJsonObject(schema) && field(data, 'kind') !== 'authorization';
      const digest = message && digestOf(message);
      const id = JSON.stringify([message?.id || (digest ?? null), task.timestamp]);
      const prompt = `${source} ${task.state === 'auth-required' ? 'needs authorization' : 'asks'}: ${text || 'It did not say for what.'}`;
      const question = isForm
        ? { prompt, schema, data: field(data, 'data'), kind: kindOf(field(data, 'kind')) }
        : { prompt, schema: {}, data };
      return { kind: 'asking', id, message: digest, question, isForm, item: field(data, 'workItemId') };
    }
    case undefined:
      return { kind: 'unreadable', fault: `its task's status.state is ${quote(task.writtenState)}`, hasEnded: false };
  }
}

/** True if the task has stopped, and its result, question or reason can only be in a history that was left out. */
export function needsHistory(task: Task, conversation: Conversation): boolean {
  if (task.state === undefined || task.state === 'submitted' || task.state === 'working') return false;
  if (task.state === 'completed' && task.artifacts.some((parts) => parts.length > 0)) return false;
  return task.history.length === 0 && lastWords(task, conversation) === undefined;
}

/**
 * The status's message, or else the last that the agent has added to the history since Belay last wrote. Some agents
 * leave Belay's messages out of the history, or put a question there only after its answer, so the answered question
 * ends the search too. So does a progress note.
 */
function lastWords(task: Task, { ownId, answeredMessage, note }: Conversation): Message | undefined {
  const isOwn = ({ role, id }: Message) => role === 'user' || (!role && ownId !== undefined && id.startsWith(ownId));
  const isAnswered = (message: Message) => answeredMessage !== undefined && digestOf(message) === answeredMessage;
  const saysSomething = ({ parts }: Message) => parts.some((part) => part.kind !== 'text' || part.text !== '');
  const { message, state } = task;
  const mayAskAgain = state === 'input-required' || state === 'auth-required';
  if (message && saysSomething(message) && !isOwn(message) && (mayAskAgain || !isAnswered(message))) return message;
  const history = task.history.filter(({ taskId }) => taskId === '' || task.id === '' || taskId === task.id);
  const isNote = (one: Message) =>
    note !== undefined && !stoppedStraightAfter(task, note) && digestOf(one) === note.digest;
  // A message with neither a role nor an id may be Belay's own.
  const start = history.findLastIndex(
    (one) => isOwn(one) || isAnswered(one) || isNote(one) || (!one.role && one.id === ''),
  );
  return history.slice(start + 1).findLast(saysSomething);
}

function stoppedStraightAfter(task: Task, { at }: ProgressNote): boolean {
  const stoppedAt = timeOf(task);
  return at !== undefined && stoppedAt !== undefined && stoppedAt >= at && stoppedAt - at < STRAIGHT_AFTER_MS;
}

function timeOf({ timestamp }: Task): number | undefined {
  const at = typeof timestamp === 'string' && /:\d\d\.\d/.test(timestamp) ? Date.parse(timestamp) : Number.NaN;
  return Number.isNaN(at) ? undefined : at;
}

export function digestOf({ id, parts }: Message): string {
  return hash('sha256', JSON.stringify([id, textOf(parts), dataOf(parts)]), 'base64url');
}

/**
 * An approval that another Belay asks for must be an approval here too. As plain input, any key with the `run` scope
 * could give it.
 */
function kindOf(kind: Json): ItemKind {
  if (kind === null || kind === 'input') return 'input';
  return kind === 'unknown_outcome' || kind === 'escalation' ? kind : 'approval';
}

/** An artifact's text may have been streamed in chunks, each kept as a part of its own, and cut at any character. */
function joinChunks(parts: readonly Part[]): readonly Part[] {
  const others = parts.filter(({ kind }) => kind !== 'text');
  return others.length === parts.length ? parts : [{ kind: 'text', text: textOf(parts, '') }, ...others];
}

/** Parts of an unknown kind are passed over, unless they are all that there is. */
export function resultOf(parts: readonly Part[]): Extract<TaskStatus, { kind: 'result' | 'unreadable' }> {
  const value = valueOfParts(parts);
  const fault = parts.find((part) => part.kind === 'unreadable')?.fault;
  return fault && (value ?? '') === '' ? { kind: 'unreadable', fault, hasEnded: true } : { kind: 'result', value };
}

/** If there is both data and text, the text goes in the field `text`. */
function valueOfParts(parts: readonly Part[]): Json {
  const text = textOf(parts);
  const all = dataOf(parts);
  const files = parts.flatMap((part) => (part.kind === 'file' ? [part.file] : []));
  if (files.length > 0) return { text, data: all, files };
  if (all.length === 0) return parts.some(({ kind }) => kind === 'text') ? valueOfText(text) : null;
  const data = all.length === 1 ? (all[0] ?? null) : all;
  if (text === '') return data;
  return isJsonObject(data) && !Object.hasOwn(data, 'text') ? { ...data, text } : { text, data };
}

export function textOf(parts: readonly Part[], between = '\n'): string {
  return parts.flatMap((part) => (part.kind === 'text' ? [part.text] : [])).join(between);
}

function dataOf(parts: readonly Part[]): Json[] {
  return parts.flatMap((part) => (part.kind === 'data' ? [part.data] : []));
}
