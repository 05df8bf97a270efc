import { expect, it } from 'vitest';
import { explainStatus } from './explain-status.ts';

const PEER = { source: 'The server', definedAt: 'mcp_servers.crm in belay.yaml' };
const error = (message?: string) => ({ error: { code: -32_000, message } });
const kindOf = (status, answer, hadSession = true) => {
  const body = JSON.stringify({ jsonrpc: '2.0', ...answer });
  return explainStatus(PEER, { status, body, hadSession, isCall: true }).failure.kind;
};

it.each([
  [500, 7, error('The database is down'), 'interrupted'],
  [500, null, error('Internal error'), 'interrupted'],
  [400, 7, error('The checkout session is closed'), 'error'],
  [400, '7', error('No such order'), 'error'],
  [400, 7, error(), 'error'],
  [400, null, error('No valid session ID'), 'not_sent'],
  [400, 'server-error', error('Missing session ID'), 'not_sent'],
  [400, null, error('Bad Request: Server not initialized'), 'not_sent'],
  [400, null, error('Bad Request'), 'error'],
  [404, 7, error('No such order'), 'error'],
  [404, 7, error('Session not found'), 'not_sent'],
  [400, 7, { result: { isError: true } }, 'interrupted'],
  [503, 7, { result: { isError: true } }, 'interrupted'],
])('takes HTTP %i for id %j with %j as %s', (status, id, answer, kind) => {
  expect(kindOf(status, { id, ...answer })).toBe(kind);
});

it('takes no error for the notice of an expired session where there was no session', () => {
  expect(kindOf(404, { id: 7, ...error('Checkout session not found') }, false)).toBe('error');
});

it.each([
  [401, false, true],
  [401, true, false],
  [403, false, false],
])('after HTTP %i, with OAuth %s, turning OAuth on is suggested: %s', (status, hasOAuth, isSuggested) => {
  const server = { ...PEER, hasOAuth };
  const { failure } = explainStatus(server, { status });
  expect(failure.code).toBe('server_unauthorized');
  expect(failure.message.includes('"oauth: true"')).toBe(isSuggested);
});
