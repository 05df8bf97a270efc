import { expect, test, vi } from 'vitest';
import { call, sequence, together } from '../../../packages/store/test/support/plans.ts';
import { ledgerForFile, startStack } from './stack.ts';

const ledger = await ledgerForFile();
const prepareAllowed = ledger.connector.prepare.bind(ledger.connector);

test.each([
  ['is a step', call('pay'), 'pay'],
  ['the history does not show', { ...call('pay'), step: undefined }, 'outer'],
])('a denied call that %s is recorded once, and not for the blocks around it', async (_, block, step) => {
  const prepare = async (...given: Parameters<typeof ledger.connector.prepare>) => {
    const prepared = await prepareAllowed(...given);
    const denied = { policy: 'no-refunds', message: 'No refunds.' };
    return prepared.kind === 'prepared' ? { ...prepared, policy: { ...prepared.policy, denied } } : prepared;
  };
  vi.spyOn(ledger.connector, 'prepare').mockImplementation(prepare);
  const stack = await startStack(ledger);
  stack.startWorker();
  const run = await stack.launch(sequence({ ...together([block]), step: 'outer' }));
  expect(await stack.ending(run)).toMatchObject({ status: 'failed', error: { code: 'denied' } });
  expect((await stack.store.audit.list('default', { limit: 10 })).items).toMatchObject([
    {
      actor: 'test',
      action: 'call.denied',
      target: run.runId,
      details: { workflow_id: 'test', step, tool: 'ledger.effect', policy: 'no-refunds', arguments: { label: 'pay' } },
    },
  ]);
});
