/**
 * A duty is something that a run must undo if it does not complete. This file notes duties as calls end. undoing.ts
 * carries them out, and settling.ts deals with calls whose outcome is not known yet.
 */
import {
  BelayError,
  type CallBlock,
  describeType,
  type Expression,
  evaluate,
  findEnvSlots,
  isJsonObject,
  type Json,
  Meter,
  type ReferenceRoot,
  type Scope,
  weigh,
} from '@belay/workflow-model';
import { List, Map as PersistentMap } from 'immutable';
import type { Call } from '../calls/call-state.ts';
import { visibleArguments } from '../calls/targets.ts';
import { findUnsettled, forgetDoubts } from '../calls/unsettled.ts';
import type { Interpreter } from '../interpreter.ts';
import { memoize } from '../plan-index.ts';
import type { ChildFacts, Origin } from '../retry/earlier-step.ts';
import { type Failure, type Frame, isResultLost } from '../state.ts';
import type { DoubtfulCall, Duty, Undoable } from './duty.ts';

const rootsOf = memoize((undo: CallBlock) => listRoots(undo.arguments));

function listRoots(expression: Expression): ReferenceRoot[] {
  if ('root' in expression) return [expression.root];
  if (expression.kind === 'text') return expression.parts.flatMap(listRoots);
  if (expression.kind === 'list') return expression.items.flatMap(listRoots);
  if (expression.kind === 'object') return expression.fields.flatMap(([, value]) => listRoots(value));
  if (expression.kind === 'cel') return expression.names.flatMap(([, value]) => listRoots(value));
  return 'arguments' in expression ? expression.arguments.flatMap(listRoots) : [];
}

/** No variable's name starts with `$`. */
function keyOf(root: ReferenceRoot): string | undefined {
  return root.kind === 'variable' ? root.name : root.kind === 'node' ? `$${root.id}` : undefined;
}

export function undoableOf(interpreter: Interpreter, { compensate }: CallBlock, frame: Frame): Undoable {
  const { state } = interpreter;
  const scope = interpreter.scope(frame);
  const seen = (compensate ? rootsOf(compensate) : []).flatMap((root) => {
    const [key, value] = [keyOf(root), scope.lookup(root)];
    return key === undefined || value === undefined ? [] : [[key, value] as const];
  });
  state.duties ??= List();
  return { path: frame.path, block: frame.block, step: state.frames.get(frame.path)?.step, seen: [...new Map(seen)] };
}

/** The call has had its effect. `result` is undefined if that was lost. */
export function noteEffect(call: Call, result: Json | undefined, child: ChildFacts = {}, origin?: Origin | null): void {
  const { interpreter, block, frame, progress } = call;
  const { undoable } = progress;
  if (!undoable) return;
  const { seen: _, ...maker } = undoable;
  if (interpreter.state.frames.has(frame.path))
    interpreter.update(frame, { progress: { ...progress, undoable: undefined } });
  forgetDoubts(interpreter, [maker.path, ...pathsOfSameCall(call)]);
  if (child.joined !== undefined) return;
  const run = origin ?? { path: maker.path, round: progress.errors };
  if (block.compensate) {
    const undo = workOutUndo(call, block.compensate, undoable, result);
    interpreter.state.bytes += weigh(undo.problem?.call ?? undo.arguments);
    addDuty(interpreter, { ...maker, kind: 'call', ...undo, ...(child.isKeyed && { keyedChild: run }) });
  } else if (child.compensation === 'possible')
    addDuty(interpreter, { ...maker, kind: 'child', child: run, undo: 'steps' });
}

/** A failure here fails neither the step nor the run. It is escalated if the undo is ever needed. */
function workOutUndo(
  { interpreter, block, frame, progress }: Call,
  undo: CallBlock,
  { seen }: Undoable,
  result: Json | undefined,
): Pick<Extract<Duty, { kind: 'call' }>, 'arguments' | 'envSlots' | 'problem'> {
  const args = visibleArguments(progress);
  const resultNames = block.output === undefined || block.output === 'args' ? ['result'] : ['result', block.output];
  const values = new Map(seen).set('args', args);
  for (const name of resultNames) values.set(name, result ?? null);
  const outer = interpreter.scope(frame);
  const scope: Scope = {
    now: outer.now,
    maxTextLength: outer.maxTextLength,
    meter: new Meter(),
    variables: () => Object.fromEntries(values),
    lookup(root) {
      const key = keyOf(root);
      if (key === undefined) return outer.lookup(root);
      if (result === undefined && resultNames.includes(key))
        throw new BelayError('missing_value', "The call's result was lost.");
      return values.get(key);
    },
  };
  try {
    const worked = evaluate(undo.arguments, scope);
    if (!isJsonObject(worked))
      throw new BelayError('bad_arguments', `They must be an object, and are ${describeType(worked)}.`);
    if (weigh(worked) > outer.maxTextLength)
      throw new BelayError('limit_exceeded', `They grew past ${outer.maxTextLength} bytes (limits.result_size).`);
    return { arguments: worked, envSlots: findEnvSlots(undo.arguments, scope) };
  } catch (error) {
    if (!(error instanceof BelayError)) throw error;
    const message = `The arguments of "compensate" could not be worked out: ${error.message}`;
    return { arguments: {}, envSlots: [], problem: { message, call: { args, result: result ?? null } } };
  }
}

/** The call's step has ended with an error. That leaves a duty if the call had its effect, or may have had. */
export function noteFailure(call: Call, error: Omit<Failure, 'step'>): void {
  const { interpreter, progress } = call;
  const { undoable, target, ticket, heldFor } = progress;
  // A child that does not complete undoes itself.
  if (!undoable || target.kind === 'workflow') return;
  if (error.outcome !== 'unknown') {
    if ((ticket !== null || progress.origin) && (isResultLost(error) || error.code === 'invalid_output'))
      noteEffect(call, undefined);
    return;
  }
  // This step sent nothing. The doubt is about the earlier step's call, which has a duty of its own.
  if (heldFor === 'earlier_call' && findUnsettled(call)) return;
  const { seen: _, ...maker } = undoable;
  forgetDoubts(interpreter, [maker.path, ...pathsOfSameCall(call)]);
  expectLateResult(call);
  addDuty(interpreter, { ...maker, kind: 'unknown' });
}

/** Keeps what is needed to undo the call, in case its result comes after its step has ended. */
export function expectLateResult({ interpreter: { state }, progress }: Call): void {
  const { undoable, target, envSlots, approved, ticket, repeatable, annotatedSafe, errors, reconciler, task } =
    progress;
  if (!undoable) return;
  // A probe can ask about an earlier run's call only if this one has its arguments.
  const origin = progress.differsFromEarlier && ticket === null ? null : progress.origin;
  const sent = { target, arguments: progress.arguments, envSlots, approved, ticket, errors, origin, task };
  const call = { undoable, ...sent, repeatable, annotatedSafe, reconciler };
  state.doubtful = (state.doubtful ?? PersistentMap<string, DoubtfulCall>()).set(undoable.path, call);
}

/** The earlier steps with unknown outcomes that this call repeats. Together they have one effect, to be undone once. */
function pathsOfSameCall(call: Call): string[] {
  const { doubtful } = call.interpreter.state;
  if (!doubtful?.size) return [];
  const origin = call.progress.origin ?? (call.progress.heldFor ? findUnsettled(call)?.origin : undefined);
  if (!origin) return [];
  const hasSameKey = (other: DoubtfulCall, path: string) =>
    other.origin?.run === origin.run && (other.origin?.path ?? path) === origin.path;
  return [...doubtful.filter(hasSameKey).keys()];
}

function addDuty({ state }: Interpreter, duty: Duty): void {
  state.duties = (state.duties ?? List<Duty>()).push(duty);
}

/** Changes the number of undos that are not done. */
export function countUndos({ state }: Interpreter, left: number): void {
  state.undone = { left: (state.undone?.left ?? 0) + left };
}

/** A call has a result: it can now be undone, or if it is an undo, its duty is done. */
export function noteResult(call: Call, value: Json, child?: ChildFacts): void {
  const { interpreter, frame } = call;
  const { duty } = frame;
  if (!duty || frame.role !== 'undo') return noteEffect(call, value, child);
  const { path, block, step } = duty;
  countUndos(interpreter, -1);
  const id = interpreter.blockOf({ ...frame, role: undefined }).step;
  if (step !== undefined && id !== undefined)
    interpreter.records.push({ at: interpreter.now, step, id, path, type: 'step_undone' });
  if (duty.kind === 'call' && duty.keyedChild)
    addDuty(interpreter, { path, block, kind: 'child', child: duty.keyedChild, undo: 'key' });
}
