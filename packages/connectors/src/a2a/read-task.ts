import type { ItemKind, Question, RemoteOutcome } from '@belay/engine';
import { isJsonList, isJsonObject, type Json, type JsonObject, readPath } from '@belay/workflow-model';
import { valueOfText } from '../results/call-result.ts';

export type TaskStatus =
  | RemoteOutcome
  | { readonly kind: 'working' }
  /**
   * `id` is different for each question of a task. `isForm` is true if the agent wants data and not text. `item` is the
   * id of the work item, if the agent is another Belay.
   */
  | {
      readonly kind: 'asking';
      readonly id: string;
      readonly question: Question;
      readonly isForm: boolean;
      readonly item: Json;
    };

const at = (value: Json, ...path: string[]): Json => {
  const result = readPath(value, path);
  return result.found ? result.value : null;
};

const partsOf = (holder: Json): JsonObject[] => {
  const parts = at(holder, 'parts');
  return isJsonList(parts) ? parts.filter(isJsonObject) : [];
};

export function readTask(task: JsonObject, source: string): TaskStatus {
  const state = at(task, 'status', 'state');
  const parts = partsOf(at(task, 'status', 'message'));
  const text = textOf(parts);
  const data = parts.find((part) => 'data' in part)?.data ?? null;
  const reason = text || at(data, 'error', 'message');
  const ended = (how: string) => `${source} ${how}${typeof reason === 'string' && reason !== '' ? `: ${reason}` : '.'}`;
  switch (state) {
    case 'TASK_STATE_COMPLETED': {
      const made = (isJsonList(task.artifacts) ? task.artifacts : []).flatMap(partsOfArtifact);
      return { kind: 'result', value: valueOfParts(made.length > 0 ? made : parts) };
    }
    case 'TASK_STATE_FAILED':
      return at(data, 'error', 'outcome') === 'unknown'
        ? { kind: 'refused', code: 'task_failed', message: ended('failed the task'), uncertain: true }
        : { kind: 'error', code: 'task_failed', message: ended('failed the task') };
    case 'TASK_STATE_REJECTED':
      return { kind: 'refused', code: 'task_rejected', message: ended('rejected the task') };
    case 'TASK_STATE_CANCELED':
      return { kind: 'refused', code: 'task_cancelled', message: ended('cancelled the task') };
    case 'TASK_STATE_AUTH_REQUIRED':
    case 'TASK_STATE_INPUT_REQUIRED': {
      const schema = at(data, 'schema');
      const isForm = isJsonObject(schema);
      const id = JSON.stringify([at(task, 'status', 'message', 'messageId'), at(task, 'status', 'timestamp')]);
      const prompt = `${source} ${state === 'TASK_STATE_AUTH_REQUIRED' ? 'needs authorization' : 'asks'}: ${text || 'It did not say for what.'}`;
      const question = isForm
        ? { prompt, schema, data: at(data, 'data'), kind: kindOf(at(data, 'kind')) }
        : { prompt, schema: {}, data };
      return { kind: 'asking', id, question, isForm, item: at(data, 'workItemId') };
    }
    default:
      return { kind: 'working' };
  }
}

export function valueOfMessage(message: JsonObject): Json {
  return valueOfParts(partsOf(message));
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
function partsOfArtifact(artifact: Json): JsonObject[] {
  const parts = partsOf(artifact);
  const others = parts.filter(({ text }) => typeof text !== 'string');
  return others.length === parts.length ? parts : [{ text: textOf(parts, '') }, ...others];
}

/**
 * The step's result for these parts. If there is both data and text, the text goes in the field `text`. File parts are
 * kept unchanged.
 */
function valueOfParts(parts: readonly JsonObject[]): Json {
  const text = textOf(parts);
  const all = parts.flatMap((part) => ('data' in part ? [part.data ?? null] : []));
  const files = parts.filter((part) => 'raw' in part || 'url' in part);
  if (files.length > 0) return { text, data: all, files };
  // The SDK reads a data part that holds null as a part with nothing in it.
  if (all.length === 0) return parts.some((part) => 'text' in part) ? valueOfText(text) : null;
  const data = all.length === 1 ? (all[0] ?? null) : all;
  if (text === '') return data;
  return isJsonObject(data) && !Object.hasOwn(data, 'text') ? { ...data, text } : { text, data };
}

function textOf(parts: readonly JsonObject[], between = '\n'): string {
  return parts.flatMap(({ text }) => (typeof text === 'string' ? [text] : [])).join(between);
}
