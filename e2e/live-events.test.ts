import { expect, test } from 'vitest';
import { chain, eventually, node, projectForTest, startCluster, startEmbedded } from './stack.ts';

test.each([
  ['in one process', startEmbedded],
  ['in a cluster', startCluster],
])('a cancel reaches a run in the middle of a call, without waiting for a lease renewal, %s', async (_, start) => {
  // The first renewal is due after ten minutes, so only the live event can tell the worker.
  const { project, ledger } = await projectForTest({ redis: true, settings: { worker: { lease: 3600 } } });
  const { api } = await start(project);
  const { id } = await api.launch(chain(node('held', 'effect', { hold: 'for ever' })));
  await eventually(() => expect(ledger.calls('held')).toHaveLength(1));

  await api.ok('POST', `/runs/${id}/cancel`);

  await eventually(async () => expect(await api.ok('GET', `/runs/${id}`)).toMatchObject({ status: 'cancelled' }));
});
