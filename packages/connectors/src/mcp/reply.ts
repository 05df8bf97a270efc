import { isJsonObject, type Json, type JsonObject, weigh } from '@belay/workflow-model';
import type { Failure, Refusal } from '../failure.ts';
import { NO_CODE } from './wire/inbound.ts';

export type Reply =
  | { readonly kind: 'answer'; readonly result: JsonObject }
  | {
      readonly kind: 'rpc_error';
      readonly code: Json | undefined;
      readonly message: string;
      readonly data?: Json | undefined;
    }
  | Failure;

/** For a response that `readMessage` has read. */
export function replyIn({ result, error }: JsonObject): Reply {
  if (!isJsonObject(error)) return { kind: 'answer', result: isJsonObject(result) ? result : {} };
  const { code, data } = error;
  return { kind: 'rpc_error', code: code === NO_CODE ? undefined : code, message: textOfError(error), data };
}

/** The server would say the same again, so this is not retried. `why` is a clause that names the field. */
export function invalidAnswer(server: { name: string; definedAt: string }, request: string, why: string): Refusal {
  const message = `The answer of the server "${server.name}" to ${request} cannot be used: ${why}. Check ${server.definedAt}, or update the server.`;
  return { kind: 'refused', code: 'invalid_answer', message };
}

export function textOfError(error: JsonObject): string {
  if (typeof error.message === 'string' && error.message) return error.message;
  return Number.isFinite(weigh(error)) ? JSON.stringify(error) : 'An error that nests too deeply to show.';
}
