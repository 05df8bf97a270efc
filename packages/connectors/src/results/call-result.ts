import type { CallOutcome } from '@belay/engine';
import { DEEPEST_VALUE, isJsonObject, type Json, type JsonObject, parseJson, weigh } from '@belay/workflow-model';

const LONGEST_ERROR = 16_384;

/** `source` is the subject of a sentence, such as `The tool "crm.search"`. */
export function limitResult(value: Json, source: string, resultBytes: number): CallOutcome {
  const weight = weigh(value);
  if (weight <= resultBytes) return { kind: 'result', value };
  if (Number.isFinite(weight)) return resultTooLarge(source, resultBytes);
  const message = `${source} gave a result that nests more than ${DEEPEST_VALUE} levels deep, which cannot be stored.`;
  return { kind: 'refused', code: 'limit_exceeded', message };
}

export function resultTooLarge(source: string, resultBytes: number): Extract<CallOutcome, { kind: 'refused' }> {
  const message = `${source} gave a result of more than ${resultBytes} bytes. Ask it for less, or raise limits.result_size.`;
  return { kind: 'refused', code: 'limit_exceeded', message };
}

export function errorOutcome(code: string, text: string): CallOutcome {
  return { kind: 'error', code, message: text.length > LONGEST_ERROR ? `${text.slice(0, LONGEST_ERROR)}…` : text };
}

/** The value as it would come back from the journal: without undefined fields, classes or symbols. */
export function plainJson(value: unknown): Json {
  return parseJson(JSON.stringify(value ?? null)) ?? null;
}

export function plainObject(value: unknown): JsonObject {
  const json = plainJson(value);
  return isJsonObject(json) ? json : {};
}

/** The value that the text holds as JSON, else the text. */
export function valueOfText(text: string): Json {
  const value = parseJson(text);
  return value === undefined ? text : value;
}
