import { BelayError } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { call } from '../../../packages/store/test/support/plans.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { ledgerForFile, startStack } from './stack.ts';

const ledger = await ledgerForFile();
const OUTAGE = new BelayError('database_unavailable', 'The connection broke.');

test('an outage of Postgres uses up none of the tries of a step that starts a child', async () => {
  const stack = await startStack(ledger);
  let asked = 0;
  const head = (key) => (++asked <= 3 ? Promise.reject(OUTAGE) : stack.store.workflows.head(key));
  stack.startWorker({ workflows: { head } });
  const run = await stack.launch({ ...call('child'), target: { kind: 'workflow', workflow: 'absent' } });

  // Only a database that answers can say that there is no such workflow.
  await until(async () => (await stack.row(run)).ended_at);
  expect(JSON.parse((await stack.row(run)).error)).toMatchObject({ code: 'unknown_workflow' });
  expect((await stack.records(run)).filter(({ type }) => type === 'step_retrying')).toEqual([]);
});
