import { expect, it } from 'vitest';
import { proofOfThrow } from './proof.ts';

const coded = (code, message = 'It went wrong', more = {}) => Object.assign(new Error(message), { code, ...more });
const causedBy = (cause) => new TypeError('fetch failed', { cause });
const circular = coded('LOOP');
circular.cause = circular;

// The shapes are those of Node, undici, axios, pg, mysql2, gRPC, and the Stripe and OpenAI libraries.
it.each([
  ['an error that says so', { outcome: 'unknown' }],
  ['one whose cause says so', new Error('Outer', { cause: coded('ECONNREFUSED', '', { outcome: 'unknown' }) })],
  ["fetch's broken socket", causedBy(coded('UND_ERR_SOCKET'))],
  ["fetch's timeout", causedBy(coded('UND_ERR_HEADERS_TIMEOUT'))],
  ["fetch's error without its cause", new Error('Could not pay: fetch failed')],
  ['a reset', coded('ECONNRESET')],
  ['a broken pipe among several errors', new AggregateError([coded('ECONNREFUSED'), coded('EPIPE')])],
  ['a timeout signal', new DOMException('The operation was aborted due to timeout', 'TimeoutError')],
  ['an abort', new DOMException('Aborted', 'AbortError')],
  ["axios's timeout", coded('ECONNABORTED', 'timeout of 100ms exceeded')],
  ["axios's 503", coded('ERR_BAD_RESPONSE', 'Request failed', { response: { status: 503 } })],
  ["pg's lost connection", new Error('Connection terminated unexpectedly')],
  ["Postgres's shutdown", coded('57P01')],
  ["mysql2's lost connection", coded('PROTOCOL_CONNECTION_LOST')],
  ["gRPC's deadline", coded(4, '4 DEADLINE_EXCEEDED: Deadline exceeded')],
  ["Stripe's connection error", coded(undefined, 'An error occurred', { type: 'StripeConnectionError' })],
  ["OpenAI's timeout", coded(undefined, 'Request timed out.', { name: 'APIConnectionTimeoutError' })],
  ['text', 'socket hang up'],
])('a throw of %s has an unknown outcome', (_, thrown) => {
  expect(proofOfThrow(thrown)).toBe('unknown');
});

it.each([
  ['a plain error', new Error('No such order')],
  ['a bug', new TypeError('Cannot read properties of undefined')],
  ['a refused connection', causedBy(coded('ECONNREFUSED'))],
  ['a connection that was not made in time', causedBy(coded('UND_ERR_CONNECT_TIMEOUT', 'Connect Timeout Error'))],
  ['an unknown host', causedBy(coded('ENOTFOUND'))],
  ["an API's 402", coded('card_declined', 'Declined', { statusCode: 402 })],
  ['a broken constraint', coded('23505', 'duplicate key value violates unique constraint')],
  ['an error that causes itself', circular],
  ['null', null],
])('a throw of %s is a failure', (_, thrown) => {
  expect(proofOfThrow(thrown)).toBe('failed');
});
