/**
 * A model that is told of a failed child run often makes the same call again. A new child would repeat what the first
 * had finished, so the second call retries the first one's child, as a step's own `retries` do.
 */

import type { CallTarget, JsonObject } from '@belay/workflow-model';
import { Map } from 'immutable';
import type { Interpreter } from '../interpreter.ts';
import { callDigest, type Origin } from '../retry/earlier-step.ts';
import type { Failure } from '../state.ts';
import { isStopped } from './unsettled.ts';

interface Request {
  readonly target: CallTarget;
  readonly arguments: JsonObject;
}

export function noteFailedChild(
  { state }: Interpreter,
  { target, arguments: values }: Request,
  origin: Origin,
  { code, outcome }: Pick<Failure, 'code' | 'outcome'>,
): void {
  // A person decides whether such a call is made again.
  if (outcome === 'unknown' || isStopped(code, true)) return;
  const digest = callDigest(target, values);
  const known = state.failedChildren ?? Map<string, readonly Origin[]>();
  state.failedChildren = known.set(digest, [...known.get(digest, []), origin]);
}

/** Each failed child is retried by one call only. */
export function claimFailedChild({ state }: Interpreter, { target, arguments: values }: Request): Origin | undefined {
  if (!state.failedChildren?.size) return undefined;
  const digest = callDigest(target, values);
  const [first, ...rest] = state.failedChildren.get(digest, []);
  state.failedChildren = rest.length > 0 ? state.failedChildren.set(digest, rest) : state.failedChildren.delete(digest);
  return first;
}
