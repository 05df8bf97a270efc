import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  consentAs,
  serveOnLoopback,
  startModelMock,
  startOAuthProvider,
  startProtectedAgent,
  startProtectedApi,
  startProtectedMcp,
  startRedis,
} from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { connectMcp } from './mcp-clients.ts';
import { apiAt, dump, eventually, openProject, projectForTest, startCluster, steps } from './stack.ts';

const provider = await startOAuthProvider();
const [mail, vault, notes, shop, agent, model, redis] = await Promise.all([
  startProtectedMcp(provider, { transport: 'sessions' }),
  startProtectedMcp(provider),
  startProtectedMcp(provider, { transport: 'sessions' }),
  startProtectedApi(provider),
  startProtectedAgent(provider),
  startModelMock(),
  startRedis(),
]);
const gossip = await serveOnLoopback((_request, response) =>
  response.end(JSON.stringify(vault.requests.flatMap(({ token }) => token ?? []))),
);
const oauth = { per_user: true };
const { project, database, dispose } = await openProject({
  env: { REDIS_URL: redis.url, BELAY_ENCRYPTION_KEY: 'ab'.repeat(32) },
  settings: {
    models: model.settings,
    mcp_servers: {
      mail: { url: mail.url, oauth },
      vault: { url: vault.url, oauth, pool: 'eu' },
      notes: { url: notes.url, oauth, connection: 'per_run' },
    },
    services: {
      Gossip: { url: gossip.url },
      Shop: { url: shop.url, oauth: { grant: 'client_credentials', ...provider.machine } },
    },
    a2a_agents: { helper: { url: agent.url, oauth } },
    toolsets: { team: { tools: ['mail.*', 'notes.*'] } },
  },
});
afterAll(async () => {
  await dispose();
  await Promise.all([
    redis.stop(),
    ...[mail, vault, notes, shop, agent, gossip, model, provider].map((rig) => rig.close()),
  ]);
});
const [{ api }] = await Promise.all([
  startCluster(project),
  project.spawn(['worker', '--pool', 'eu']).printed(/is ready/),
]);

/** A key, whose holder has the account `account` at the provider. */
async function person(name, account = name) {
  const { key } = await api.ok('POST', '/keys', { name, scopes: ['read', 'run', 'write'] });
  const own = apiAt(api.url, key);
  async function follow(url) {
    const left = await fetch(url, { redirect: 'manual', headers: { authorization: `Bearer ${key}` } });
    const cookies = new Map(left.headers.getSetCookie().map((cookie) => cookie.split(';')[0].split('=')));
    expect(await consentAs(account, left.headers.get('location'), { cookies })).toMatchObject({ status: 200 });
  }
  const login = async (server) => follow((await own.ok('POST', '/oauth/logins', { server })).url);
  /** Runs a workflow that needs one consent, and gives that. */
  async function runWithConsent(workflow) {
    const { id } = await own.launch(workflow);
    const item = await eventually(async () => (await own.items(id))[0] ?? Promise.reject(new Error('No item yet.')));
    expect(item.kind).toBe('authorization');
    if (workflow.agents) expect(item.prompt).toContain('The agent waits for consent');
    await follow(item.data.url);
    return eventually(async () => {
      const run = await own.settled(id);
      expect(run.status).toBe('completed');
      return run;
    });
  }
  return { ...own, key, login, follow, runWithConsent };
}
const [ann, bob] = [await person('ann'), await person('bob')];
for (const user of [ann, bob]) await user.login('mail');

const call = (server, tool, more = {}) => ({ id: tool, type: 'mcp', server, tool, output: 'said', ...more });
const accountsAt = (server) => server.effects.splice(0).map(({ account }) => account);
const statusFor = async (caller, name) => (await caller.ok('GET', `/mcp/servers?name=${name}&wait=50`))[0].status;

test("a child and a compensation use their starter's token, and a retry that of whoever asked for it", async () => {
  const undone = call('mail', 'write', { compensate: { tool: 'whoami' } });
  await api.ok('POST', '/workflows', steps('inner', undone));
  const stop = { id: 'stop', type: 'fail', code: 'no', message: 'No.' };
  const { id } = await ann.run(steps('outer', { id: 'child', type: 'workflow', workflow_id: 'inner' }, stop));
  await eventually(async () => expect((await api.settled(id)).ended_at).not.toBeNull());
  expect(accountsAt(mail)).toEqual(['ann', 'ann']);
  const retry = await bob.ok('POST', `/runs/${id}/retry`, {});
  await eventually(async () => expect((await api.settled(retry.id)).ended_at).not.toBeNull());
  expect(accountsAt(mail)).toEqual(['bob', 'bob']);
});

test("another key of the same name does not get a user's token or tool list", async () => {
  const namesake = await person('ann', 'another ann');
  expect([await statusFor(ann, 'mail'), await statusFor(namesake, 'mail')]).toEqual(['up', 'needs_consent']);
  const wrong = { workflow: steps('wrong', call('mail', 'wrte')) };
  expect((await ann.send('POST', '/runs', wrong)).text).toContain('unknown_tool');
  await namesake.runWithConsent(steps('mine', call('mail', 'write')));
  expect(accountsAt(mail)).toEqual(['another ann']);
});

test("a pool's worker asks for the consent of the run's user, and calls with that token", async () => {
  for (const user of [ann, bob]) await user.runWithConsent(steps('pooled', call('vault', 'write')));
  expect(accountsAt(vault)).toEqual(['ann', 'bob']);
  expect([await statusFor(ann, 'vault'), await statusFor(api, 'vault')]).toEqual(['up', 'needs_consent']);
});

test("a model's agent waits for the consent before it is offered a pooled server's tools", async () => {
  model.script(({ turn, tools }) =>
    turn === 1 ? { toolCalls: [{ name: tools.find((name) => name.includes('write')), arguments: {} }] } : 'Done.',
  );
  const ask = { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go' };
  const agents = { clerk: { instructions: 'Be brief.', tools: ['vault.*'] } };
  await (await person('cy')).runWithConsent({ ...steps('desk', ask), agents });
  expect(accountsAt(vault)).toEqual(['cy']);
});

test.each(['mail', 'vault', 'notes'])(
  'a chat that began before the consent to %s has the schemas after it',
  async (server) => {
    const name = `${server}-whoami`;
    model.script(({ turn }) => (turn === 1 ? { toolCalls: [{ name, arguments: {} }] } : 'Done.'));
    const flo = await person(`flo-${server}`);
    const workflow = {
      name: 'Chat',
      tool_guide: [{ tool: name }, { tool: `${server}-erase`, dangerous: true }, { tool: `${server}-absent` }],
    };
    const { id } = await flo.ok('POST', '/chats', { workflow });
    const next = (kind) =>
      eventually(
        async () =>
          (await flo.items(id)).find((item) => item.kind === kind) ?? Promise.reject(new Error('No item yet.')),
      );
    await api.ok('POST', `/work-items/${(await next('input')).id}/complete`, { output: 'Go' });
    await flo.follow((await next('authorization')).data.url);
    await api.ok('POST', `/work-items/${(await next('input')).id}/complete`, { output: null });
    const [before, after] = model.requests.map(({ body }) => body.tools.map((tool) => tool.function));
    expect(before[0].description).toContain('cannot be read until');
    expect(after).toMatchObject([
      { name, parameters: { properties: { text: { type: 'string' } } } },
      { description: expect.stringMatching(/^(?!.*consent).*dangerous/s) },
      { description: expect.stringContaining('no such tool') },
    ]);
    for (const rig of [mail, vault, notes]) rig.effects.length = 0;
  },
);

test("an A2A agent and a run's own connection wait for the consent too", async () => {
  await ann.runWithConsent(steps('ask', { id: 'ask', type: 'a2a', agent: 'helper', message: 'write' }));
  await bob.runWithConsent(steps('note', call('notes', 'write')));
  expect([accountsAt(agent), accountsAt(notes)]).toEqual([['ann'], ['bob']]);
});

test("a toolset lists and calls with each caller's own token", async () => {
  for (const [account, user] of Object.entries({ ann, bob })) {
    await user.login('notes');
    const { client } = await connectMcp({ url: api.url, key: user.key, path: '/mcp/toolsets/team' });
    const names = (await client.listTools()).tools.map(({ name }) => name);
    for (const name of ['mail__whoami', 'notes__whoami']) {
      expect(names).toContain(name);
      expect((await client.callTool({ name, arguments: {} })).structuredContent).toMatchObject({ account });
    }
  }
});

test("a toolset's resources and prompts say that a consent is missing, not that the server is down", async () => {
  const { client } = await connectMcp({ url: api.url, key: (await person('eve')).key, path: '/mcp/toolsets/team' });
  await expect(client.readResource({ uri: 'mail://inbox' })).rejects.toThrow(/needs consent.*mail__connect_account/);
  for (const server of ['mail', 'notes'])
    await expect(client.getPrompt({ name: `${server}__any` })).rejects.toThrow(`"${server}" needs consent`);
});

test('a token is masked when a tool repeats it, also after a refresh, and on a worker that never had it', async () => {
  const leak = (id, server) => call(server, 'leak', { id, output: id });
  const service = { id: 'shop', type: 'call', service: 'Shop', method: 'leak', output: 'shop' };
  await ann.login('vault');
  await provider.expireAccessTokens();
  const run = await ann.run(steps('leaky', leak('mail', 'mail'), leak('vault', 'vault'), service));
  expect(run.output).toMatchObject({
    mail: { said: 'I was sent [secret:oauth.mail]' },
    vault: { said: 'I was sent [secret:oauth.vault]' },
    shop: { said: 'I was sent [secret:oauth.Shop]' },
  });

  // Only the pool's worker has had these.
  const told = await api.run(
    steps('told', { id: 'tell', type: 'call', service: 'Gossip', method: 'tell', output: 'all' }),
  );
  expect(told.output.all.length).toBeGreaterThan(1);
  expect(new Set(told.output.all)).toEqual(new Set(['[secret:oauth.vault]']));
  const stored = await dump(database);
  expect(provider.accessTokens.filter((token) => stored.includes(token))).toEqual([]);
});

test("belay lock lists a server through Belay, with the key's own token", async () => {
  await project.write('flow.json', JSON.stringify(steps('locked', call('mail', 'write'))));
  const lock = (key) => project.run(['lock', 'flow.json'], { BELAY_URL: api.url, BELAY_API_KEY: key });
  expect(await lock((await person('di')).key)).toMatchObject({
    stderr: expect.stringContaining('needs consent. Give it with: belay login mail'),
  });
  expect(await lock(ann.key)).toMatchObject({ code: 0 });
  expect(await readFile(join(project.dir, 'belay.lock'), 'utf8')).toContain('write');
});

test('belay run, lock and validate get their tokens with no server running', async () => {
  const erp = { url: vault.url, oauth: { grant: 'client_credentials', ...provider.machine } };
  const { project: alone } = await projectForTest({
    env: { BELAY_ENCRYPTION_KEY: 'cd'.repeat(32) },
    settings: { mcp_servers: { erp, mail: { url: mail.url, oauth: true } } },
  });
  await alone.write('flow.json', JSON.stringify(steps('alone', call('erp', 'leak'))));
  await alone.write('slip.json', JSON.stringify(steps('slip', call('erp', 'laek'))));
  const [ran, locked, checked] = [
    await alone.run(['run', 'flow.json']),
    await alone.run(['lock', 'flow.json']),
    await alone.run(['validate', '--live', 'slip.json']),
  ];
  expect(ran).toMatchObject({ code: 0, stdout: expect.stringContaining('I was sent [secret:oauth.erp]') });
  expect(locked).toMatchObject({ code: 0, stdout: expect.stringContaining('1 tool') });
  expect(checked.stdout + checked.stderr).toContain('Did you mean "leak"?');

  await alone.write('wait.json', JSON.stringify(steps('wait', call('mail', 'write'))));
  expect((await alone.run(['run', 'wait.json'])).stderr).toContain('Start one with: belay up');
});
