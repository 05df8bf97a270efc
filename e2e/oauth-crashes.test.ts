import { setTimeout as sleep } from 'node:timers/promises';
import { consentAs, startOAuthProvider, startProtectedMcp, startRedis } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { eventually, projectForTest, query, startCluster, steps } from './stack.ts';

const [provider, redis] = await Promise.all([startOAuthProvider(), startRedis()]);
const peer = await startProtectedMcp(provider);
afterAll(() => Promise.all([provider.close, peer.close, () => redis.stop()].map(async (close) => close())));

test('a run outlives an emptied Redis while it waits for consent, and a worker that is killed during a refresh', async () => {
  const { project, database } = await projectForTest({
    env: { REDIS_URL: redis.url, BELAY_ENCRYPTION_KEY: 'ab'.repeat(32) },
    settings: { mcp_servers: { crm: { url: peer.url, oauth: true } } },
  });
  const { api, worker } = await startCluster(project);
  await api.ok('PUT', '/workflows/write', steps('write', { id: 'call', type: 'mcp', server: 'crm', tool: 'write' }));
  const launch = async () => (await api.ok('POST', '/runs', { workflow_id: 'write' })).id;
  const consentFor = (id) =>
    eventually(async () => {
      const items = await api.items(id);
      expect(items).toMatchObject([{ kind: 'authorization' }]);
      return items[0].data.url;
    });
  const completed = (id) =>
    eventually(async () => expect((await api.ok('GET', `/runs/${id}`)).status).toBe('completed'));

  const first = await launch();
  const url = await consentFor(first);
  await redis.flush();
  await consentAs('ada', url);
  await completed(first);

  // The token is made to have expired. A worker trusts its own copy for one more second.
  const expired = { renewAt: 1, expiresAt: 1 };
  await query(database, "UPDATE oauth_grants SET version = 'aged', details = (details::jsonb || $1)::text", expired);
  await sleep(1100);
  const killed = Promise.withResolvers();
  provider.beforeAnswer = ({ kind }) => kind === 'refresh_token' && worker.process.stop('SIGKILL').then(killed.resolve);
  const second = await launch();
  await killed.promise;
  await project.serve('worker');
  await consentAs('ada', await consentFor(second));
  await completed(second);
  expect([provider.count('refresh_token'), peer.effects.length]).toEqual([1, 2]);
});
