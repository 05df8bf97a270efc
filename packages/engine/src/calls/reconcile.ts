/**
 * Reconciling finds out by itself whether a call with an unknown outcome had its effect. This file starts that, and
 * makes the probes. verdicts.ts acts on what they say.
 *
 *   unknown outcome -> read the rule -> probe -> happened: go on with the result
 *                                             -> not: wait for `retry_after` -> probe -> not: make the call again
 */
import type { CallOptions, CallTarget, Json, JsonObject } from '@belay/workflow-model';
import { Map } from 'immutable';
import type { ReadRule } from '../commands.ts';
import type { CallPolicy } from '../events.ts';
import { childPath } from '../paths.ts';
import { PROBE_ARGUMENTS, PROBE_TARGET } from '../plan-index.ts';
import type { Call, CallState, Reconciling } from './call-state.ts';

/** Whose rule reconciles a call. The settings win, and can also forbid the repeat that a step's rule asks for. */
export function reconcilerOf(policy: CallPolicy, options: CallOptions): CallState['reconciler'] {
  if (policy.reconciles) return 'settings';
  if (!options.reconcile) return undefined;
  return policy.repeatable === false ? 'step_without_repeat' : 'step';
}

/**
 * Starts to reconcile a call, and returns false if it has no rule. `origin` is the activation under whose key the call
 * in doubt was sent, if that was not this one.
 */
export function startReconciling(
  { interpreter, frame, progress }: Call,
  reason: string,
  { origin = progress.origin ?? undefined, noRepeat }: Pick<Reconciling, 'origin' | 'noRepeat'> = {},
): boolean {
  if (!progress.reconciler) return false;
  // The engine hears of an unknown outcome only once the call was given up, or its worker's lease has run out.
  const reconciling = { reason, givenUpAt: interpreter.now, origin, noRepeat };
  const next: CallState = { ...progress, phase: 'reconciling', reconciling };
  interpreter.update(frame, { progress: next, working: true, wakeAt: undefined });
  interpreter.commands.push(readRuleCommand(frame.path, next));
  return true;
}

export function readRuleCommand(path: string, { target, errors: round, reconciling }: CallState): ReadRule {
  return { type: 'read_rule', path, target, round, origin: reconciling?.origin };
}

/** Starts a probe, as a call in a frame of its own. */
export function startProbe(
  { interpreter, frame, progress }: Call,
  reconciling: Reconciling,
  target: CallTarget,
  values: JsonObject,
): void {
  const probes = (progress.probes ?? 0) + 1;
  const path = childPath(frame.path, 'probe', probes);
  const locals = Map<string, Json>()
    .set(PROBE_TARGET, { ...target, requires_approval: false })
    .set(PROBE_ARGUMENTS, values);
  interpreter.update(frame, {
    progress: { ...progress, probes, reconciling: { ...reconciling, probe: path } },
    // The probe's own frame says whether the run is working, or waits for a person to approve the probe.
    working: false,
    wakeAt: undefined,
  });
  interpreter.addFrame({
    block: frame.block,
    role: 'probe',
    ...(frame.duty && { duty: frame.duty }),
    path,
    parent: frame.path,
    slot: 0,
    locals,
    progress: null,
  });
}

/** Cancels the probe or the wait, if there is one, and gives the call without them. */
export function stopReconciling(call: Call): Call {
  const { interpreter, frame, progress } = call;
  if (!progress.reconciling) return call;
  const stopped = { ...progress, reconciling: undefined };
  interpreter.update(frame, { progress: stopped, working: true, wakeAt: undefined });
  if (progress.reconciling.probe !== undefined) interpreter.cancel(progress.reconciling.probe);
  return { ...call, progress: stopped };
}
