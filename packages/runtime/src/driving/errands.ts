import type { Command, RemoteOutcome } from '@belay/engine';
import { workItemId } from '../work-items/item-request.ts';
import type { CallSetting } from './call-setting.ts';
import { fitToRecord } from './fit-to-record.ts';
import type { ItemExpiry } from './outbox.ts';

export type Errand = Extract<Command, { type: 'cancel_remote' | 'answer_item' }> | ItemExpiry;

/**
 * Work outside the run whose news comes back through its inbox. An item's row decides between its timeout and any
 * answer, so that whoever answers is told the truth.
 */
export async function runErrand(setting: CallSetting, errand: Errand): Promise<unknown> {
  const { run, context } = setting;
  const { path } = errand;
  switch (errand.type) {
    case 'expire_item': {
      const closing = { id: workItemId(run.runId, errand.item), status: 'expired', output: null, by: null } as const;
      return context.signals.send(run, { type: 'timer_fired', path, at: errand.at }, closing);
    }
    case 'answer_item': {
      const { item, output, by } = errand;
      const closing = {
        id: workItemId(run.runId, item),
        status: 'completed',
        output: JSON.stringify(output),
        by,
      } as const;
      // An agent's answer has been checked against its item, and not yet against the tool's own schemas.
      const answer = { type: 'item_answered', path, item, output, by, unchecked: true, at: Date.now() } as const;
      return context.signals.send(run, answer, closing);
    }
    case 'cancel_remote': {
      if (!errand.task) return context.children.cancel(run, errand);
      const outcome = await cancelTask(setting, errand.task);
      return context.signals.send(run, { type: 'remote_ended', path, round: errand.round, outcome, at: Date.now() });
    }
  }
}

async function cancelTask(
  setting: CallSetting,
  { target, state }: NonNullable<Extract<Errand, { type: 'cancel_remote' }>['task']>,
): Promise<RemoteOutcome> {
  const prepared = await setting.context.connector.prepare(target, setting.caller, setting.context.givenUp);
  const ended = prepared.kind === 'prepared' ? await prepared.cancel?.(state) : undefined;
  const outcome = ended && fitToRecord(setting, ended);
  if (outcome?.kind === 'result' || outcome?.kind === 'error' || outcome?.kind === 'refused') return outcome;
  return { kind: 'refused', code: 'not_cancelled', message: 'The agent could not be told to stop.', uncertain: true };
}
