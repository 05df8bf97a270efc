import { BelayError, type Json, messageOf, parseJsonOrThrow } from '@belay/workflow-model';
import { decodeRequestBody } from './body-parser.ts';

/** For a body that `acceptBodies` has passed on, or a WebSocket's message. No body counts as an empty object. */
export function parseJsonBody(body: unknown): Json {
  if (!(body instanceof Uint8Array) || body.length === 0) return {};
  return parseJsonText(decodeRequestBody(body), "The request's body");
}

/** A long number becomes text, as it does everywhere. `what` starts a sentence. */
export function parseJsonText(text: string, what: string): Json {
  try {
    return parseJsonOrThrow(text);
  } catch (error) {
    throw new BelayError('bad_request', `${what} is not JSON: ${messageOf(error)}`);
  }
}
