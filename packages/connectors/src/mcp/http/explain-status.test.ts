import { expect, it } from 'vitest';
import { explainStatus } from './explain-status.ts';

it.each([
  [500, 7, 'The database is down', 'error'],
  [500, null, 'Internal error', 'interrupted'],
  [400, 7, 'The checkout session is closed', 'error'],
  [400, null, 'No valid session ID', 'not_sent'],
  [404, 7, 'No such order', 'error'],
  [404, 7, 'Session not found', 'not_sent'],
])('takes HTTP %i with an error for id %j, %j, as %s', (status, id, message, kind) => {
  const body = JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32_000, message } });
  expect(explainStatus('mcp_servers.crm in belay.yaml', 'The server', status, body).failure.kind).toBe(kind);
});
