/**
 * A call is unsettled if its step ended with no result, though the call may have had its effect. A run can come to the
 * same call again, through `on_error` or a model's next turn. This file remembers unsettled calls, so that the new step
 * asks a person before it repeats one.
 */

import type { CallTarget, JsonObject } from '@belay/workflow-model';
import type { Interpreter } from '../interpreter.ts';
import { callDigest, digestOf } from '../retry/earlier-step.ts';
import { type Failure, isResultLost, type RunState, type UnsettledCall } from '../state.ts';
import { lacksProof } from '../version-1.ts';
import type { Call, CallState } from './call-state.ts';
import { targetName } from './targets.ts';

/** What tells one call from another. `server` is the MCP server behind a service. */
type Request = { readonly target: CallTarget; readonly arguments: JsonObject } & Partial<
  Pick<CallState, 'server' | 'sameAs' | 'origin' | 'errors' | 'task' | 'remote' | 'reconciler' | 'hadTask'>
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
  const sentAs = call.reconciler && { sentAs: call.task || call.hadTask ? null : targetName(call.target) };
  state.unsettled = state.unsettled.set(keys.call, { path, origin, ...sentAs });
  // After an unknown outcome, the same step or tool is held even with other arguments, since those could repeat the
  // effect. After a result that was too large, other arguments are a fair way to ask for less.
  if (isUnknown)
    for (const key of [keys.step, keys.tool]) state.unsettled = state.unsettled.set(key, { path, origin: null });
}

/** A task or a child run that was cancelled may have done any part of its work. */
export function isStopped(code: string | undefined, wasRemote: boolean): boolean {
  return (
    code === 'task_cancelled' || code === 'child_cancelled' || (wasRemote && (code ?? 'timed_out') === 'timed_out')
  );
}

/**
 * The unsettled call that this one would repeat. Version 1 had no such check, so it is skipped while that version's
 * events are replayed.
 */
export function findUnsettled(call: Call): UnsettledCall | undefined {
  const { unsettled, semantics } = call.interpreter.state;
  if (unsettled.size === 0 || semantics < 2) return undefined;
  return matchingKeys(call)
    .map((key) => unsettled.get(key))
    .find((found) => found !== undefined);
}

/** Whether `found` had an unknown outcome, rather than a result that was lost, and is all that holds this call back. */
export function isOnlyUnknownOutcome(call: Call, found: UnsettledCall): boolean {
  // Under another name the key may have gone where this call's probe does not look.
  if (found.sentAs !== undefined && found.sentAs !== targetName(call.progress.target)) return false;
  const { unsettled } = call.interpreter.state;
  const paths = matchingKeys(call).map((key) => unsettled.get(key)?.path);
  const isUnknown = unsettled.get(keysOf(call.frame.path, call.progress).tool)?.path === found.path;
  return isUnknown && paths.every((path) => path === undefined || path === found.path);
}

/** Forgets the unsettled calls that this one repeats, once a person or a probe has settled them. */
export function forgetUnsettled(call: Call): void {
  const { state } = call.interpreter;
  const paths = new Set(matchingKeys(call).map((key) => state.unsettled.get(key)?.path));
  state.unsettled = state.unsettled.filter(({ path }) => !paths.has(path));
  // The duty to undo the effect passes to this call.
  if (call.progress.undoable) forgetDoubts(call.interpreter, [...paths]);
}

export function isStepUnsettled({ unsettled }: RunState, path: string, call: Request): boolean {
  return unsettled.size > 0 && Object.values(keysOf(path, call)).some((key) => unsettled.has(key));
}

/**
 * The keys under which to look for an unsettled call. A model seldom repeats its arguments exactly, so for a call that
 * a model chose, any call to the same tool counts.
 */
function matchingKeys({ block, frame, progress, interpreter }: Call): string[] {
  // HTTP services became servers in version 3. An earlier call to one is remembered by its service's name alone.
  const hasOlderName = progress.server !== undefined && interpreter.state.semantics >= 3;
  const names = hasOlderName ? [progress, { ...progress, server: undefined, sameAs: undefined }] : [progress];
  return names
    .map((named) => keysOf(frame.path, named))
    .flatMap((keys) => [keys.call, block.target.kind === 'chosen' || block.byModel ? keys.tool : keys.step]);
}

function keysOf(path: string, { target, arguments: values, server, sameAs }: Request) {
  const tool: CallTarget = sameAs
    ? { kind: 'tool', ...sameAs }
    : target.kind === 'service' && server !== undefined
      ? { kind: 'tool', server, tool: target.method }
      : target.kind === 'tool'
        ? { kind: 'tool', server: target.server, tool: target.tool }
        : target;
  // The `step` key leaves out visit numbers (`#2`), so a second visit matches the first. It keeps loop indexes (`[2]`),
  // so rounds over different items do not match.
  return { call: callDigest(tool, values), step: digestOf([tool, path.replace(/#\d+/g, '')]), tool: digestOf(tool) };
}

/** The run no longer has to find out, before it is undone, what became of the calls at these paths. */
export function forgetDoubts({ state }: Interpreter, paths: readonly (string | undefined)[]): void {
  const known = paths.flatMap((path) => (path !== undefined && state.doubtful?.has(path) ? [path] : []));
  if (known.length === 0 || !state.doubtful || !state.duties) return;
  state.doubtful = state.doubtful.deleteAll(known);
  state.duties = state.duties.filter(({ kind, path }) => kind !== 'unknown' || !known.includes(path));
}
