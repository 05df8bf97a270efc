import { hash, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { connectMcp } from '../mcp-clients.ts';
import { projectForTest, query, startEmbedded } from '../stack.ts';

const read = (name) => readFile(new URL(`stored/0.1.0/${name}`, import.meta.url), 'utf8');

test("a guide's call that 0.1.0 held is joined after the upgrade", async () => {
  const { project, ledger, database } = await projectForTest();
  await query(database, await read('database.sql'));
  const [{ id: keyId }] = await query(database, "UPDATE api_keys SET scopes = '{read,run}' RETURNING id");
  const [{ id: runId }] = await query(database, "SELECT id FROM runs WHERE status = 'waiting' LIMIT 1");
  await query(database, 'DELETE FROM runs WHERE id <> $1', runId);
  const values = { label: 'stored' };
  const call = { runId, tool: 'ledger-effect', warning: 'Out of order.', at: 0 };
  const digest = hash('sha256', JSON.stringify([call.tool, values]));
  const state = {
    revision: 1,
    lastCallAt: 0,
    started: false,
    recent: [{ ...call, completed: false }],
    held: [
      { ...call, digest },
      { ...call, runId: randomUUID(), tool: 'never made \0 \ud800', digest },
    ],
  };
  const session = [hash('sha256', keyId), JSON.stringify(state)];
  await query(database, "INSERT INTO guide_sessions VALUES ('default', 'paying', $1, 1, $2, now())", ...session);

  const { api } = await startEmbedded(project);
  await api.ok('PUT', '/workflows/paying', { id: 'paying', name: 'Paying', mcp_tools: [call.tool] });
  const key = (await read('key-of-this-dump.txt')).trim();
  const connect = (wait) => connectMcp({ url: api.url, key, path: '/mcp/guides/paying', query: `?wait=${wait}` });
  const joined = { caseId: runId, status: 'waiting', warning: call.warning };
  expect(await (await connect(0)).call(call.tool, values)).toMatchObject(joined);
  expect(ledger.calls('stored')).toEqual([]);
});
