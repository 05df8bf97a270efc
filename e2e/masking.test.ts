import { text } from 'node:stream/consumers';
import { serveOnLoopback, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { chain, dump, eventually, mcp, node, query, stackForFile, steps } from './stack.ts';

const reached: string[] = [];
const peer = await serveOnLoopback(async (request, response) => {
  const body = await text(request);
  if (request.method === 'POST') reached.push(body);
  const modes = { defaultInputModes: ['text/plain'], defaultOutputModes: ['text/plain'] };
  const card = {
    ...modes,
    description: 'A peer.',
    version: '1',
    name: 'Peer',
    protocolVersion: '0.3.0',
    url: peer.url,
    capabilities: { extensions: [] },
    skills: [],
  };
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(card));
});
afterAll(() => peer.close());

const model = await startModelMock();
afterAll(() => model.close());

const ENV = { ORG: 'acme-corp', TEAM: 'the-payments-team-of-acme', CRM_TOKEN: 'crm-token-1', PIN: 'x731y' };
const { api, ledger, database, server } = await stackForFile({
  http: true,
  env: ENV,
  settings: (own) => ({
    mcp_servers: {
      ledger: { ...own, headers: { 'X-Org': '${ORG}', 'X-Team': '${TEAM}', 'X-Crm': '${CRM_TOKEN}' } },
      pooled: { ...own, max_concurrent: 1 },
    },
    services: { Bank: { url: peer.url } },
    a2a_agents: { peer: { url: peer.url } },
    models: model.settings,
    secrets: ['PIN'],
    not_secrets: ['TEAM'],
  }),
});
const LEAK = mcp('leak', 'echo', { value: '$input.value' }, { output: 'leaked' });
const leaking = (step) => api.run(steps('leaking', LEAK, step), { value: `for ${ENV.CRM_TOKEN}` });

test("ordinary values of the environment, and a user's own [secret], are passed on as they are", async () => {
  const value = `${ENV.ORG}/site ${ENV.TEAM} [secret]`;
  await api.run(steps('plain', LEAK, mcp('plain', 'effect', { value: '$leaked.value' })), { value });
  expect(ledger.calls('plain').map((call) => call.arguments.value)).toEqual([value]);
});

await api.ok('POST', '/workflows', steps('child', mcp('sent', 'effect', { value: '$input.value' })));

test.each([
  ['a tool', mcp('sent', 'effect', { value: ['Say $leaked.value now'] })],
  ['a pooled tool', mcp('sent', 'effect', { value: '$leaked.value' }, { server: 'pooled' })],
  ['a service', { id: 'sent', type: 'call', service: 'Bank', method: 'pay', input: { value: '$leaked.value' } }],
  ['an agent', { id: 'sent', type: 'a2a', agent: 'peer', message: '$leaked.value' }],
  ['a child run', { id: 'sent', type: 'workflow', workflow_id: 'child', input: { value: '$leaked.value' } }],
])('a mask is not sent to %s, and the step is not tried again', async (_, step) => {
  const run = await leaking({ ...step, retries: 2 });
  expect(run.error).toMatchObject({ code: 'masked_value', message: expect.stringMatching(/CRM_TOKEN.*not_secrets/) });
  expect(run.steps.at(-1)).toMatchObject({ id: 'sent', attempts: 1 });
  expect([ledger.calls('sent'), reached]).toEqual([[], []]);
});

test('a model may read a mask, and is told when its tool call holds one', async () => {
  model.script(({ turn, tools, prompt, toolResults }) =>
    turn === 1 ? { toolCalls: [{ name: tools[0], arguments: { label: 'copied', value: prompt } }] } : toolResults[0],
  );
  const ask = { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: '$leaked.value', output: 'said' };
  const agents = { clerk: { instructions: 'Copy it.', tools: ['ledger.effect'] } };
  const run = await api.run({ ...steps('copying', LEAK, ask), agents }, { value: ENV.CRM_TOKEN });
  expect([model.requests[0].prompt, ledger.calls('copied')]).toEqual(['[secret:CRM_TOKEN]', []]);
  expect(run.output.said).toContain('a mask in place of the value of CRM_TOKEN');
});

test("a graph's variables follow the same rule, and no secret is stored", async () => {
  const workflow = chain(
    node('own', 'echo', { org: '${env:ORG}', pin: '${env:PIN}' }),
    node('org', 'effect', { value: '${own.org}' }),
    node('pin', 'effect', { value: '${own.pin}' }),
  );
  const run = await api.ok('POST', '/runs?trusted=true&wait=30', { workflow });
  expect(run.steps[0].output).toMatchObject({ org: ENV.ORG, pin: '[secret:PIN]' });
  expect([run.error.code, ledger.calls('org').length, ledger.calls('pin')]).toEqual(['masked_value', 1, []]);
  expect((await dump(database)) + server.process.stderr).not.toContain(ENV.PIN);
});

test.each([
  ['a result', '[secret]', 'masked_value'],
  ['only its own text', 'plain', undefined],
])(
  'a run of 0.1 that has a mask with no name in %s sends it on only if no call gave it',
  async (label, value, code) => {
    await api.ok('PUT', '/workflows/later', steps('later', mcp('later', 'effect', { label, value: '$input.value' })));
    const last = { id: 'sub', type: 'workflow', workflow_id: 'later', input: { value: '[secret]' } };
    const { id } = await api.run(steps('old', LEAK, { id: 'ask', type: 'approval', prompt: 'Send [secret]?' }, last), {
      value,
    });
    await query(database, 'UPDATE runs SET unnamed_masks = true WHERE id = $1', id);
    await api.answer((await api.items(id))[0], { approved: true });
    const ended = await eventually(async () => {
      const run = await api.settled(id);
      expect(run.ended_at).not.toBeNull();
      return run;
    });
    expect([ended.error?.code, ledger.calls(label).length]).toEqual([code, code ? 0 : 1]);
  },
);
