/** Acts on what a probe says of a call whose outcome is unknown. reconcile.ts shows the whole sequence. */
import {
  BelayError,
  describeType,
  evaluateCondition,
  evaluateTemplate,
  isJsonObject,
  type Json,
  type JsonObject,
  probeTarget,
  type ReconcileRule,
} from '@belay/workflow-model';
import type { Signal } from '../events.ts';
import type { Verdict } from '../records.ts';
import type { Outcome } from '../state.ts';
import { endWithNoEffect } from '../undo/settling.ts';
import { askAboutOutcome, prepare, retry } from './attempts.ts';
import type { Call, CallState, Reconciling } from './call-state.ts';
import { startProbe, stopReconciling } from './reconcile.ts';
import { targetName, visibleArguments } from './targets.ts';
import { forgetUnsettled } from './unsettled.ts';

/** A call that is lost this many more times is left to a person. */
const MOST_REPEATS = 3;
const LONGEST_QUOTE = 300;

type Ruled = Reconciling & { readonly rule: ReconcileRule };

function hasRule(reconciling: Reconciling | undefined): reconciling is Ruled {
  return reconciling?.rule !== undefined;
}

export function handleRule(call: Call, { rule: fromSettings, key }: Extract<Signal, { type: 'rule_read' }>): void {
  const { reconciling, reconciler } = call.progress;
  if (!reconciling || reconciling.rule) return;
  const rule = fromSettings ?? call.block.options.reconcile;
  if (!rule) return giveUp(call, reconciling, 'The settings no longer say how to reconcile it.');
  const forbidden =
    !fromSettings && reconciler !== 'step'
      ? 'The settings say that it is not repeatable, so the step\'s "retry_after" does not count.'
      : undefined;
  probe(call, { ...reconciling, rule, key, noRepeat: reconciling.noRepeat ?? forbidden });
}

/** `retry_after` has passed, so no request that was given up can take effect after this probe starts. */
export function handleWaitOver(call: Call): void {
  const { reconciling } = call.progress;
  if (hasRule(reconciling)) probe(call, { ...reconciling, hasWaited: true });
}

function probe(call: Call, reconciling: Ruled): void {
  const { rule } = reconciling;
  const target = probeTarget(call.progress.target, rule);
  if (!target) return fail(call, reconciling, 'Its "reconcile" names no "server" to ask.');
  const values = attempt(() => evaluateTemplate(rule.arguments, namesOf(call, reconciling), optionsOf(call)));
  if (values instanceof BelayError) return fail(call, reconciling, `The probe's "arguments" failed: ${values.message}`);
  if (!isJsonObject(values))
    return fail(call, reconciling, `The probe's "arguments" must be an object, and are ${describeType(values)}.`);
  startProbe(call, reconciling, target, values);
}

export function handleProbeEnd(call: Call, outcome: Outcome): void {
  const { reconciling } = call.progress;
  if (!hasRule(reconciling)) return;
  const { rule } = reconciling;
  const tool = targetName(probeTarget(call.progress.target, rule) ?? call.progress.target);
  if (!outcome.ok) {
    const error = 'message' in outcome.failure ? outcome.failure.message : 'It was stopped.';
    return fail(call, reconciling, `The probe ${tool} failed: ${error}`, { tool, error });
  }
  const said = { tool, result: outcome.value };
  const names = { ...namesOf(call, reconciling), result: outcome.value };
  const happened = attempt(() => evaluateCondition(rule.happened, names, optionsOf(call)));
  if (happened instanceof BelayError)
    return fail(call, reconciling, `The probe ${tool} answered, but "happened" failed: ${happened.message}`, said);
  if (!happened) return handleNotFound(call, reconciling, said);

  const found = `The probe ${tool} found that the call had its effect.`;
  note(call, 'happened', found);
  const template = rule.result;
  const result =
    template === undefined ? outcome.value : attempt(() => evaluateTemplate(template, names, optionsOf(call)));
  // The call is known to have been made, so a release from quarantine must not answer "retry" for it.
  const made = withChanges(call, { heldFor: call.progress.heldFor && 'earlier_call' });
  if (result instanceof BelayError)
    return giveUp(made, reconciling, `${found} But "result" failed: ${result.message}`, said);
  // Preparing the call again sends nothing. It has the result checked against the tool's output schema.
  prepare(withChanges(stopReconciling(made), { typed: { result, probe: said } }));
}

function handleNotFound(call: Call, reconciling: Ruled, said: JsonObject & { tool: string }): void {
  const { interpreter, frame, progress } = call;
  const { retryAfterMs } = reconciling.rule;
  const nothing = `The probe ${said.tool} found no effect of the call`;
  const whyNot = whyNoRepeat(call, reconciling);
  if (whyNot !== undefined || retryAfterMs === undefined) {
    const message = `${nothing}. ${whyNot ?? 'With no "retry_after", the request may still take effect.'}`;
    note(call, 'not_found', message);
    return giveUp(call, reconciling, message, said);
  }
  if (reconciling.hasWaited) {
    note(call, 'did_not_happen', `${nothing}, also after ${retryAfterMs / 1000} s.`);
    return handleNoEffect(call, reconciling);
  }
  note(call, 'not_found', `${nothing}. It is asked again ${retryAfterMs / 1000} s after the call was given up.`);
  interpreter.update(frame, {
    progress: { ...progress, reconciling: { ...reconciling, probe: undefined } },
    working: true,
    wakeAt: Math.max(reconciling.givenUpAt + retryAfterMs, interpreter.now),
  });
}

function whyNoRepeat({ interpreter, progress }: Call, { noRepeat }: Reconciling): string | undefined {
  if (noRepeat !== undefined) return noRepeat;
  if (progress.task) return 'Its task may still be under way.';
  // If the database is a copy, the original may yet make the call, at any time.
  if (interpreter.state.quarantine !== null || progress.heldFor === 'quarantine')
    return 'In quarantine, that is not taken as proof.';
  if (progress.settling !== undefined) return undefined;
  return (progress.repeats ?? 0) >= MOST_REPEATS ? `It has been made again ${MOST_REPEATS} times already.` : undefined;
}

/** The call is known to have had no effect, and can have none any more. It is made again, under its key. */
function handleNoEffect(call: Call, { origin }: Reconciling): void {
  if (call.progress.settling !== undefined) return endWithNoEffect(stopReconciling(call));
  if (call.progress.heldFor === 'earlier_call') forgetUnsettled(call);
  const repeats = (call.progress.repeats ?? 0) + 1;
  const cleared = withChanges(stopReconciling(call), { doubt: null, heldFor: undefined, origin, repeats });
  retry(cleared, 'Two probes found that the call had no effect.', 0);
}

function fail(call: Call, reconciling: Reconciling, message: string, said?: JsonObject): void {
  note(call, 'failed', message);
  giveUp(call, reconciling, message, said);
}

function giveUp(call: Call, { reason }: Reconciling, why: string, said?: JsonObject): void {
  const stopped = stopReconciling(call);
  // The run was released while the probe was under way, so the call is no longer held.
  if (call.progress.heldFor === 'quarantine' && call.interpreter.state.quarantine === null)
    return call.progress.settling === undefined
      ? prepare(withChanges(stopped, { heldFor: undefined }))
      : endWithNoEffect(stopped);
  const quote = said?.result === undefined ? '' : ` The probe's result: ${shorten(said.result)}`;
  askAboutOutcome(stopped, `${asSentence(reason)} ${asSentence(why)}${quote}`, said);
}

function note({ interpreter, frame }: Call, verdict: Verdict, message: string): void {
  interpreter.record(frame, { type: 'step_probed', verdict, message });
}

function namesOf({ progress }: Call, { key = '' }: Reconciling): JsonObject {
  return { key, args: visibleArguments(progress) };
}

function optionsOf({ interpreter: { now, meter, state } }: Call) {
  return { now, meter, maxSize: state.limits.valueBytes };
}

/** A failure in the rule must not fail the step, whose outcome would still be unknown. */
function attempt<Value>(evaluate: () => Value): Value | BelayError {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof BelayError) return error;
    throw error;
  }
}

function withChanges(call: Call, changes: Partial<CallState>): Call {
  return { ...call, progress: { ...call.progress, ...changes } };
}

function asSentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

function shorten(value: Json): string {
  const text = JSON.stringify(value);
  return text.length <= LONGEST_QUOTE ? text : `${text.slice(0, LONGEST_QUOTE).toWellFormed()}…`;
}
