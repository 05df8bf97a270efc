import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { open, serve } from '../../test/harness.ts';

/** Sends one message to an agent of A2A 0.3 that answers with these JSON-RPC fields. */
async function sendTo(answer: object, status = 200) {
  const port = await serve(async (incoming, response) => {
    const card = { name: 'Old', description: '', version: '1', protocolVersion: '0.3.0', url, capabilities: {} };
    const body =
      incoming.method === 'GET'
        ? { ...card, skills: [], defaultInputModes: [], defaultOutputModes: [] }
        : { jsonrpc: '2.0', id: JSON.parse(await text(incoming)).id, ...answer };
    response
      .writeHead(incoming.method === 'GET' ? 200 : status, { 'content-type': 'application/json' })
      .end(JSON.stringify(body));
  });
  const url = `http://127.0.0.1:${port}`;
  const { send } = open(undefined, { connectors: { agents: new Map([['old', { url, headers: {} }]]) } });
  return send({ kind: 'a2a', agent: 'old' }, { message: 'Pay.' }, { round: 0 });
}

const said = (part: object) => ({ result: { kind: 'message', messageId: 'm', role: 'agent', parts: [part] } });

it.each([
  ['a message', 'result', said({ kind: 'text', text: 'Paid.' })],
  ['an error', 'error', { error: { code: -32_602, message: 'No such account' } }],
  ['a message with a part that cannot be read', 'interrupted', said({ type: 'text', text: 'Paid.' })],
  ['a result of no known kind', 'interrupted', { result: { paid: true } }],
])('takes %s from an agent as %s', async (_, kind, answer) => {
  expect(await sendTo(answer)).toMatchObject({ kind });
});

it('says why an agent takes no messages at the moment', async () => {
  expect(await sendTo({ error: { message: 'Your keys cannot be fetched.' } }, 429)).toMatchObject({
    kind: 'not_sent',
    message: 'The agent "old" answered HTTP 429: Your keys cannot be fetched.',
  });
});
