/**
 * Keeps a run from repeating a call whose step has ended with no result, though it may have had its effect. The run can
 * come back to it through `on_error` or a model's next turn, and the new step knows nothing of the old one but this.
 */
import type { CallTarget, JsonObject } from '@belay/workflow-model';
import type { Interpreter } from '../interpreter.ts';
import { callDigest, digestOf } from '../retry/earlier-step.ts';
import { type Failure, isResultLost, type RunState, type UnsettledCall } from '../state.ts';
import { lacksProof } from '../version-1.ts';
import type { Call, CallState } from './call-state.ts';

/** What tells one call from another. `server` is the MCP server behind a service. */
type Request = { readonly target: CallTarget; readonly arguments: JsonObject } & Partial<
  Pick<CallState, 'server' | 'origin' | 'errors' | 'task' | 'remote'>
>;

export function noteIfUnsettled(
  interpreter: Interpreter,
  path: string,
  call: Request,
  error: Omit<Failure, 'step'>,
): void {
  const { state } = interpreter;
  const wasStopped = isStopped(error.code, call.task !== undefined || call.remote !== undefined);
  const isUnknown = error.outcome === 'unknown' || wasStopped || (state.semantics === 1 && lacksProof(error));
  if (!isUnknown && !isResultLost(error)) return;
  const keys = keysOf(path, call);
  const origin = wasStopped ? null : (call.origin ?? { path, round: call.errors ?? 0 });
  state.unsettled = state.unsettled.set(keys.call, { path, origin });
  // After a result that was too large, asking for less is another call. After an unknown outcome, it may not be.
  if (isUnknown)
    for (const key of [keys.step, keys.tool]) state.unsettled = state.unsettled.set(key, { path, origin: null });
}

/** A task or a child run that was cancelled may have done any part of its work. */
export function isStopped(code: string | undefined, wasRemote: boolean): boolean {
  return (
    code === 'task_cancelled' || code === 'child_cancelled' || (wasRemote && (code ?? 'timed_out') === 'timed_out')
  );
}

/** The unsettled call that this one would repeat. Version 1 did not look, and its events must replay as they were. */
export function findUnsettled(call: Call): UnsettledCall | undefined {
  const { unsettled, semantics } = call.interpreter.state;
  if (unsettled.size === 0 || semantics < 2) return undefined;
  return matchingKeys(call)
    .map((key) => unsettled.get(key))
    .find((found) => found !== undefined);
}

/** Someone has chosen to make the call again. */
export function forgetUnsettled(call: Call): void {
  const { state } = call.interpreter;
  const paths = new Set(matchingKeys(call).map((key) => state.unsettled.get(key)?.path));
  state.unsettled = state.unsettled.filter(({ path }) => !paths.has(path));
}

export function isStepUnsettled({ unsettled }: RunState, path: string, call: Request): boolean {
  return unsettled.size > 0 && Object.values(keysOf(path, call)).some((key) => unsettled.has(key));
}

/** A model seldom words a call the same way twice, so any call that it makes to the same tool counts. */
function matchingKeys({ block, frame, progress }: Call): string[] {
  const keys = keysOf(frame.path, progress);
  return [keys.call, block.target.kind === 'chosen' ? keys.tool : keys.step];
}

function keysOf(path: string, { target, arguments: values, server }: Request) {
  const tool: CallTarget =
    target.kind === 'service' && server !== undefined
      ? { kind: 'tool', server, tool: target.method }
      : target.kind === 'tool'
        ? { kind: 'tool', server: target.server, tool: target.tool }
        : target;
  // Another visit to a step is the same step. Its round over another item of a list is not.
  return { call: callDigest(tool, values), step: digestOf([tool, path.replace(/#\d+/g, '')]), tool: digestOf(tool) };
}
