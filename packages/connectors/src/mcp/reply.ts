import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import type { Failure } from '../failure.ts';

export type Reply =
  | { readonly kind: 'answer'; readonly result: JsonObject }
  | { readonly kind: 'rpc_error'; readonly code: Json | undefined; readonly message: string }
  | Failure;

export function replyIn({ result, error }: JsonObject, server: string): Reply {
  if (isJsonObject(error)) return { kind: 'rpc_error', code: error.code, message: textOfError(error) };
  if (isJsonObject(result)) return { kind: 'answer', result };
  return { kind: 'interrupted', message: `The server "${server}" answered with no result and no error.` };
}

export function textOfError(error: JsonObject): string {
  return typeof error.message === 'string' && error.message ? error.message : JSON.stringify(error);
}
