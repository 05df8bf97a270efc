/** Changes the records of a run's steps by what became of their undos, so that a retry reuses nothing that was reversed. */
import { isJsonList, isJsonObject, type Json } from '@belay/workflow-model';
import type { EarlierStep } from './earlier-step.ts';
import type { ReplayedRun, ReplayedStep } from './replayed-run.ts';

export function applyUndos(
  records: Map<string, EarlierStep>,
  run: ReplayedRun,
  effectOf: (step: ReplayedStep) => EarlierStep['effect'],
): void {
  /** The results that may no longer hold, by path. */
  const reversed = new Map<string, Json>();
  for (const undo of run.undos.values()) {
    const { duty, round } = undo;
    const record = duty && records.get(duty.path);
    if (!duty || !record || effectOf(undo) === 'none') continue;
    if (duty.kind === 'unknown') {
      // Settling found the result of a step that had failed without one.
      if (undo.hasValue)
        records.set(duty.path, { ...record, effect: 'made', end: { value: undo.end?.output ?? null } });
      continue;
    }
    const { path, digest, end } = record;
    if (!reversed.has(path)) reversed.set(path, end && 'value' in end ? end.value : null);
    const fresh = { path, digest, end: null, origin: null };
    if (duty.kind === 'child') {
      // The run that undid the child knows which of its calls stand, so the next child is a retry of that run.
      const before = duty.undo === 'steps' ? { run: run.id, ...duty.child } : undefined;
      records.set(path, {
        ...fresh,
        effect: 'partial',
        origin: { run: run.id, path: undo.path, round: round ?? 0, before },
      });
    } else if (undo.hasValue) records.set(path, { ...fresh, effect: 'none' });
    else records.set(path, { ...fresh, effect: 'unknown', undoInDoubt: true });
  }
  if (reversed.size === 0) return;
  // Records are in the order in which their steps started.
  const given = new Set<string>();
  let isAfterUndone = false;
  for (const [key, record] of records) {
    const result = reversed.get(key);
    if (result !== undefined) for (const text of textsIn(result)) given.add(text);
    else if (isAfterUndone) records.set(key, afterUndone(record, given));
    isAfterUndone ||= result !== undefined;
  }
}

/** `given` is what the undone calls before this step gave. */
function afterUndone(record: EarlierStep, given: ReadonlySet<string>): EarlierStep {
  const { end, effect, eventKey, spentEvents = [] } = record;
  // An event cannot be asked for again, so it is given up only if its key shows that it was about an undone call.
  if (end && 'value' in end && end.eventNumber !== undefined) {
    const isAboutUndone = eventKey !== undefined && given.has(eventKey);
    return isAboutUndone ? { ...record, end: null, spentEvents: [...spentEvents, end.eventNumber] } : record;
  }
  if (effect === 'none') return { ...record, end: null };
  return record.isUndoable ? record : { ...record, isStale: true };
}

/** The texts and numbers in a value, as an event's key would have them. */
export function textsIn(value: Json): string[] {
  if (isJsonList(value)) return value.flatMap(textsIn);
  if (isJsonObject(value)) return Object.values(value).flatMap(textsIn);
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}
