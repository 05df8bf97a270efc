/** What a parent's call is told of how its child ended. */
import { BUDGET_EXCEEDED, NOT_UNDONE, type RemoteOutcome } from '@belay/engine';
import { type RunSummary, type StoredRun, viewRun } from '@belay/runtime';

const FINAL_CODES = ['limit_exceeded', 'masked_value', 'denied', 'no_price', BUDGET_EXCEEDED];

export function deadlock(cause: string): RemoteOutcome {
  const message = `${cause}, and waits for this run to end, so the two would wait for each other for ever. Give the child another key.`;
  return { kind: 'refused', code: 'deadlock', message };
}

export function outcomeOf(stored: StoredRun): RemoteOutcome {
  const child = viewRun(stored);
  const usage = child.usage ?? undefined;
  const undone = child.compensation?.status;
  if (stored.undoOf && undone === 'completed') return { kind: 'result', value: { run_id: child.id }, usage };
  if (stored.undoOf && undone) {
    const message = `The run ${child.id} did not undo all that the child run ${stored.undoOf} did.`;
    return { kind: 'refused', code: NOT_UNDONE, message, usage };
  }
  const compensation = stored.compensation === 'possible' ? 'possible' : undone;
  const isKeyed = child.status === 'completed' && stored.idempotencyKey !== null;
  return { ...endOf(child), usage, compensation, ...(isKeyed && { isKeyed }) };
}

/**
 * The outcome of the parent's call. If the child failed with an unknown outcome, it is `refused`, so that the step's
 * `retries` do not run the child again.
 */
export function endOf({ id, workflow_id: workflow, status, output, error, compensation }: RunSummary): RemoteOutcome {
  if (status === 'completed' && !compensation) return { kind: 'result', value: output };
  if (!error)
    return { kind: 'refused', code: 'child_cancelled', message: `The child run ${id} of ${workflow} was cancelled.` };
  const { code } = error;
  // Only the innermost run is named, so that the message does not grow with the depth.
  const place = `(in the child run ${id} of ${workflow}${error.step === null ? '' : `, at ${error.step}`})`;
  const message = error.message.includes('(in the child run ') ? error.message : `${error.message} ${place}`;
  if (error.outcome) return { kind: 'refused', code, message, uncertain: true };
  return { kind: FINAL_CODES.includes(code) ? 'refused' : 'error', code, message };
}
