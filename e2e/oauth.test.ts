import { randomBytes } from 'node:crypto';
import {
  ADMIN_KEY,
  consentAs,
  consentInBrowser,
  startModelMock,
  startOAuthProvider,
  startProtectedAgent,
  startProtectedApi,
  startProtectedMcp,
} from '@belay/testkit';
import pg from 'pg';
import { afterAll, describe, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { connectMcp } from './mcp-clients.ts';
import { buttonsOf, SLACK, startMailServer, startSlack } from './notice-peers.ts';
import { apiAt, dump, eventually, query, stackForFile, steps } from './stack.ts';

const provider = await startOAuthProvider();
const [peer, rest, agent, smtp, slack, model] = await Promise.all([
  startProtectedMcp(provider),
  startProtectedApi(provider),
  startProtectedAgent(provider),
  startMailServer(),
  startSlack(),
  startModelMock(),
]);
afterAll(() => Promise.all([provider, peer, rest, agent, smtp, slack, model].map(async (one) => one.close())));

// Each entry has a grant of its own, so the tests do not depend on one another.
const SHARED =
  'whole links refused crash cli page listed guided direct asked undone recorded chatty agents dumped'.split(' ');
const entry = (oauth, more = {}) => ({ url: peer.url, oauth, ...more });
const told = { namespaces: ['told'] };
const { api, database, project, server, withKey } = await stackForFile({
  env: { BELAY_ENCRYPTION_KEY: randomBytes(32).toString('hex'), BELAY_LOG_LEVEL: 'debug' },
  settings: {
    models: model.settings,
    mcp_servers: {
      ...Object.fromEntries(SHARED.map((name) => [name, entry(true)])),
      ...Object.fromEntries(['mail', 'diary', 'nightly', 'private'].map((name) => [name, entry({ per_user: true })])),
      pooled: entry(true, { pool: 'far' }),
      noisy: entry(true, told),
      machine: entry({ grant: 'client_credentials', ...provider.machine }),
    },
    services: { Shop: { url: rest.url, oauth: true, methods: { write: { request: 'POST /write' } } } },
    a2a_agents: { billing: { url: agent.url, oauth: true } },
    toolsets: { desk: { tools: ['listed.*'] }, own: { tools: ['private.*'] } },
    people: { ann: { email: 'ann@example.com', ...told } },
    notices: {
      mail: { type: 'email', smtp: `smtp://127.0.0.1:${smtp.port}?ignoreTLS=true`, from: 'belay@example.com', ...told },
      chat: { type: 'slack', ...SLACK, api_url: `${slack.url}/api`, ...told },
    },
  },
});
const workers = [project.spawn(['worker']), project.spawn(['worker', '--pool', 'far'])];
await Promise.all(workers.map((worker) => worker.printed(/is ready/)));
const openPage = await browserForFile(api.url);
const open = (path, options = {}) =>
  openPage(path, { expectedErrors: new RegExp(`^${provider.url}|status of 4`), ...options });

const calling = (name, tool = 'write', more = {}) =>
  steps(
    `${name}-${tool}`,
    { id: 'call', type: 'mcp', server: name, tool, output: 'said', ...more },
    { id: 'done', type: 'end', result: '$said' },
  );
const keyFor = async (name, scopes) => (await api.ok('POST', '/keys', { name, scopes })).key;
const ended = (id, by = api) =>
  eventually(async () => {
    const run = await by.ok('GET', `/runs/${id}`);
    expect(run.ended_at).not.toBeNull();
    return run;
  });
const visit = (url, headers = {}) => fetch(url, { redirect: 'manual', headers });
const addressIn = (text) => /http:\S+\/oauth\/connect\/[\da-f-]+/.exec(text)[0];

/** Starts a run that lacks consent. */
async function parked(workflow, by = api, reader = by) {
  await reader.ok('PUT', `/workflows/${workflow.id}`, workflow);
  const { id, status } = await by.ok('POST', '/runs?wait=50', { workflow_id: workflow.id });
  const [item] = await reader.items(id);
  expect([status, item?.kind]).toEqual(['waiting', 'authorization']);
  return { id, item, url: item.data.url };
}

describe('a shared consent', () => {
  test('is given once in a browser for all the runs that wait, survives rotation, and is asked for again once revoked', async () => {
    const runs = await Promise.all([1, 2, 3].map((n) => parked({ ...calling('whole'), id: `whole-${n}` })));
    await eventually(async () =>
      expect(
        await query(
          database,
          'SELECT DISTINCT state::text FROM runs WHERE id = ANY($1)',
          runs.map(({ id }) => id),
        ),
      ).toEqual([{ state: 'parked' }]),
    );
    const page = await open(`/runs/${runs[0].id}`);
    const [tab] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('button', { name: 'Connect' }).click(),
    ]);
    await consentInBrowser(tab, 'acme');
    await tab.getByRole('heading', { name: 'Connected' }).waitFor();
    expect(await accessibilityFaults(tab)).toEqual([]);
    for (const { id } of runs)
      expect(await ended(id)).toMatchObject({ status: 'completed', output: { account: 'acme' } });

    for (let round = 0; round < 2; round++) {
      const refreshes = provider.count('refresh_token');
      await provider.expireAccessTokens();
      const burst = await Promise.all(Array.from({ length: 8 }, () => api.run(calling('whole'))));
      expect(new Set(burst.map(({ status }) => status))).toEqual(new Set(['completed']));
      expect(provider.count('refresh_token') - refreshes).toBe(1);
    }

    await provider.revoke('acme');
    const again = await parked(calling('whole'));
    await tab.goto(again.url);
    await consentInBrowser(tab, 'acme2');
    expect((await ended(again.id)).output.account).toBe('acme2');
    expect(peer.effects.filter(({ account }) => account.startsWith('acme'))).toHaveLength(20);
    expect(JSON.stringify(await api.run(calling('whole', 'leak')))).toContain('I was sent [secret:');
  });

  test('cannot be given by an answer, by a reader, or by a link or an attempt from before', async () => {
    const { id, item, url } = await parked(calling('links'));
    for (const output of [{ approved: true }, { authorized: true }, {}])
      expect(await api.answer(item, output)).toMatchObject({ status: 422, body: { code: 'invalid_output' } });
    expect((await api.send('POST', `/work-items/${item.id}/handoff`, { to: 'billing' })).status).toBe(422);
    expect((await visit(url.slice(0, -1))).status).toBe(404);

    const readerKey = await keyFor('reader', ['read', 'run']);
    const [{ data }] = await apiAt(api.url, readerKey).items(id);
    expect((await visit(data.url)).headers.get('location')).toContain('/console/connect/');
    expect((await visit(data.url, { authorization: `Bearer ${readerKey}` })).status).toBe(403);

    const [early, late] = [await visit(url), await visit(url)].map(({ headers }) => headers.get('location'));
    expect(await consentAs('first', late)).toMatchObject({ status: 200 });
    for (const old of [early, url]) expect(await consentAs('usurper', old)).toMatchObject({ status: 410 });
    expect((await ended(id)).output.account).toBe('first');
    expect((await api.run(calling('links'))).output.account).toBe('first');
  });

  test('that goes wrong gets a clear page and leaves the run waiting, until it is declined or cancelled', async () => {
    const [{ id, item, url }, other] = [await parked(calling('refused')), await parked(calling('refused'))];
    expect(await consentAs('nobody', url, { deny: true })).toMatchObject({
      status: 403,
      text: expect.stringContaining('Consent was refused'),
    });
    const callbackWith = async (changes) => {
      const callback = new URL((await consentAs('nobody', url, { stopAt: '/oauth/callback' })).url);
      for (const [name, value] of Object.entries<string>(changes)) callback.searchParams.set(name, value);
      const reply = await visit(callback);
      expect(reply.headers.get('referrer-policy')).toBe('no-referrer');
      return [reply.status, await reply.text()];
    };
    expect(await callbackWith({ state: 'other' })).toEqual([400, expect.stringContaining('did not start here')]);
    expect(await callbackWith({ iss: 'http://127.0.0.1:1' })).toEqual([
      400,
      expect.stringContaining('Nothing was connected'),
    ]);
    expect(await callbackWith({ error: 'server_error', error_description: '<b>x' })).toEqual([
      400,
      expect.not.stringContaining('<b>'),
    ]);

    const page = await open(`/runs/${id}`);
    await page.getByRole('button', { name: 'Decline' }).click();
    expect((await ended(id)).error.code).toBe('consent_declined');
    await api.ok('POST', `/runs/${other.id}/cancel`);
    expect((await ended(other.id)).status).toBe('cancelled');
    for (const closed of [item.data.url, other.url]) expect((await visit(closed)).status).toBe(410);
  });

  test('lets its runs go on although the gateway dies right after storing the token', async () => {
    const { id, url } = await parked(calling('crash'));
    const doomed = await project.serve('gateway', { BELAY_PUBLIC_URL: api.url });
    const callback = (await consentAs('survivor', url, { stopAt: '/oauth/callback' })).url;
    const blocker = new pg.Client(database.url);
    await blocker.connect();
    provider.beforeAnswer = () => blocker.query('BEGIN; LOCK TABLE work_items');
    const answered = visit(callback.replace(api.url, doomed.url)).catch(() => 'cut off');
    await eventually(async () =>
      expect(await api.ok('GET', '/oauth/grants')).toContainEqual(
        expect.objectContaining({ server: 'crash', connected: true }),
      ),
    );
    provider.beforeAnswer = undefined;
    await doomed.process.stop('SIGKILL');
    await blocker.end();
    expect([await answered, (await ended(id)).output.account]).toEqual(['cut off', 'survivor']);
  });

  test('is waited for by a pooled call, a service, an agent and an undo', async () => {
    const undone = steps(
      'undone',
      {
        id: 'hold',
        type: 'mcp',
        server: 'ledger',
        tool: 'effect',
        arguments: { label: 'a' },
        compensate: { server: 'undone', tool: 'write' },
      },
      { id: 'stop', type: 'fail', code: 'stop', message: 'Stop.' },
    );
    const asking = steps('asking', { id: 'ask', type: 'a2a', agent: 'billing', input: {} });
    const runs = await Promise.all(
      [calling('pooled'), calling('Shop'), asking, undone].map((one) => parked({ ...one, id: one.id.toLowerCase() })),
    );
    for (const { url } of runs) await consentAs('varied', url);
    expect(await Promise.all(runs.map(({ id }) => ended(id)))).toMatchObject([
      ...Array.from({ length: 3 }, () => ({ status: 'completed' })),
      { status: 'failed', compensation: { status: 'completed' } },
    ]);
  });

  test('cannot be given with the links that the database holds', async () => {
    const { id, url } = await parked(calling('dumped'));
    const links = await query(database, 'SELECT consent_link AS link FROM work_items WHERE run_id = $1', id);
    for (const signature of ['', '0'.repeat(32)])
      expect((await visit(`${api.url}/oauth/connect/${links[0].link}${signature}`)).status).toBe(404);
    expect((await visit(url)).status).toBe(302);
    expect(await dump(database)).not.toContain(url.slice(-32));
  });

  test('is no part of the test that is made from a run', async () => {
    const workflow = calling('recorded', 'write', { requires_approval: true });
    const { id } = await api.run(workflow);
    await api.answer((await api.items(id))[0], { approved: true });
    await consentAs('recorded', (await eventually(async () => (await api.items(id))[0].data.url)) ?? '');
    expect((await ended(id)).status).toBe('completed');
    const { problems, cases } = await api.ok('GET', `/runs/${id}/test`);
    expect([problems, JSON.stringify(cases)]).toEqual([[], expect.not.stringMatching(/unreachable|authorized/)]);
  });

  test('is asked for once by mail and in Slack, with a link and no button, and again if that run is cancelled', async () => {
    const tenant = await withKey(['admin'], { namespace: 'told' });
    const runs = [await parked(calling('noisy'), tenant), await parked(calling('noisy'), tenant)];
    await eventually(async () => {
      expect(
        await query(
          database,
          "SELECT FROM work_items WHERE namespace = 'told' AND NOT noticed UNION ALL SELECT FROM message_entries",
        ),
      ).toEqual([]);
      expect([smtp.mails.length, slack.calls.length]).toEqual([1, 1]);
    });
    expect([smtp.mails[0].subject, buttonsOf(slack.calls[0])]).toEqual(['[Belay] Consent needed: noisy-write', []]);
    expect(addressIn(JSON.stringify(slack.calls[0]))).toBe(`${api.url}/oauth/connect/${runs[0].item.id}`);
    await tenant.ok('POST', `/runs/${runs[0].id}/cancel`);
    await eventually(() => expect(smtp.mails).toHaveLength(2));
    await consentAs('ann', addressIn(smtp.mails[1].text));
    expect((await ended(runs[1].id, tenant)).output.account).toBe('ann');
  });
});

describe('a per_user consent', () => {
  test("is each person's own, and neither address binds someone to whom it is forwarded", async () => {
    const [aliceKey, bobKey] = [await keyFor('alice', ['run', 'read']), await keyFor('bob', ['run', 'read'])];
    const [alice, bob] = [apiAt(api.url, aliceKey), apiAt(api.url, bobKey)];
    const [hers, his] = [await parked(calling('mail'), alice, api), await parked(calling('mail'), bob, api)];
    expect(hers.item).toMatchObject({
      prompt: expect.stringContaining('the consent of "alice"'),
      data: { user: 'alice' },
    });

    const bobsPage = await open('/inbox', { key: bobKey });
    await bobsPage.goto(hers.url);
    await bobsPage.getByText('You are signed in as "bob". Nothing was connected.').waitFor();
    const namesake = await keyFor('alice', ['admin']);
    expect((await visit(hers.url, { authorization: `Bearer ${namesake}` })).status).toBe(403);
    await bobsPage.goto((await visit(hers.url, { authorization: `Bearer ${aliceKey}` })).headers.get('location'));
    await consentInBrowser(bobsPage, 'bob-account');
    await bobsPage.getByRole('heading', { name: 'This is not yours to connect' }).waitFor();
    expect((await visit(bobsPage.url(), { authorization: `Bearer ${aliceKey}` })).status).toBe(400);

    const page = await open('/inbox', { key: null });
    await page.goto(hers.url);
    await page.getByLabel('API key').fill(aliceKey);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.getByRole('button', { name: 'Continue as alice' }).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole('button', { name: 'Continue as alice' }).click();
    await consentInBrowser(page, 'alice-account');
    expect((await ended(hers.id)).output.account).toBe('alice-account');
    expect((await api.settled(his.id)).status).toBe('waiting');

    // A program keeps no cookies, and shows its key at both ends.
    const asBob = { authorization: `Bearer ${bobKey}` };
    const callback = await consentAs('bob-account', (await visit(his.url, asBob)).headers.get('location'), {
      stopAt: '/oauth/callback',
    });
    expect((await visit(callback.url, asBob)).status).toBe(200);
    expect((await ended(his.id)).output.account).toBe('bob-account');

    expect(await alice.ok('DELETE', '/oauth/grants/mail')).toEqual({
      server: 'mail',
      user: 'alice',
      was_connected: true,
    });
    const again = await parked(calling('mail'), alice, api);
    expect((await bob.ok('POST', '/runs?wait=50', { workflow_id: 'mail-write' })).output.account).toBe('bob-account');
    expect([
      (await bob.answer(again.item, { approved: false })).status,
      (await alice.answer(again.item, { approved: false })).status,
    ]).toEqual([403, 200]);
  });

  test('that a scheduled run lacks is named, and only an admin can give it', async () => {
    await api.ok('PUT', '/workflows/nightly-write', { ...calling('nightly'), triggers: [{ cron: '* * * * * *' }] });
    const item = await eventually(async () => {
      const found = (await api.ok('GET', '/work-items')).find(({ data }) => data.server === 'nightly');
      expect(found).toBeDefined();
      return found;
    });
    await api.ok('DELETE', '/workflows/nightly-write');
    expect(item.prompt).toContain('A schedule started this run, so it lacks the consent of "cron trigger"');
    const as = async (scopes) => visit(item.data.url, { authorization: `Bearer ${await keyFor('other', scopes)}` });
    expect([(await as(['run', 'approve'])).status, (await as(['admin'])).status]).toEqual([403, 302]);

    const login = project.spawn(['login', 'nightly', '--user', 'cron trigger']);
    const admin = { authorization: `Bearer ${ADMIN_KEY}` };
    const left = await visit((await login.printed(/http:\S+(?=\n)/))[0], admin);
    await visit((await consentAs('robot', left.headers.get('location'), { stopAt: '/oauth/callback' })).url, admin);
    expect([(await login.finished).code, (await ended(item.run_id)).output.account]).toEqual([0, 'robot']);
    expect((await project.run(['logout', 'nightly', '--user', 'cron trigger'])).stdout).toContain('Disconnected');
  });
});

describe('ahead of time', () => {
  test('belay login waits for the consent and says how it went, and belay logout withdraws it', async () => {
    await project.write('cli.yaml', calling('cli'));
    const waiting = await project.run(['run', 'cli.yaml']);
    expect(waiting.stderr).toContain(`Open ${api.url}/oauth/connect/`);
    expect(waiting.stderr).toContain('Or decline, which fails the step: belay items reject ');
    expect(waiting.stderr).not.toContain('belay up');
    expect((await project.run(['tools'])).stdout).toMatch(/cli +needs_consent/);
    const logIn = async (options?) => {
      const command = project.spawn(['login', 'cli']);
      await consentAs('typist', (await command.printed(/http:\S+(?=\n)/))[0], options);
      return command.finished;
    };
    expect(await logIn({ deny: true })).toMatchObject({ code: 1, stderr: expect.stringContaining('Not connected.') });
    expect(await logIn()).toMatchObject({ code: 0, stdout: expect.stringContaining('Connected to "cli".') });
    expect((await ended(/Run (\S+) started/.exec(waiting.stderr)[1])).output.account).toBe('typist');
    expect((await project.run(['logout', 'cli'])).stdout).toBe('Disconnected from "cli".\n');
    await parked(calling('cli'));
  });

  test("belay chat shows the address, and an agent's run waits for its list of tools", async () => {
    model.script(({ turn }) => (turn === 1 ? { toolCalls: [{ name: 'chatty-write', arguments: {} }] } : 'Done'));
    await project.write('chat.json', { name: 'Chat', mcp_tools: ['chatty-write'] });
    const chat = project.spawn(['chat', 'chat.json']);
    chat.type('go\n');
    chat.endInput();
    expect((await chat.finished).stderr).toContain(`Open ${api.url}/oauth/connect/`);

    model.script(() => 'Done');
    const asking = steps('thinks', { id: 'think', type: 'agent', agent_id: 'helper', prompt: 'Hello' });
    const { id, url } = await parked({ ...asking, agents: { helper: { instructions: 'Help.', tools: ['agents.*'] } } });
    await consentAs('thinker', url);
    expect((await ended(id)).status).toBe('completed');
  });

  test("a shared grant takes admin, one's own takes run, and other namespaces see neither", async () => {
    const [runner, reader] = [await withKey(['run', 'approve', 'write']), await withKey(['read'])];
    const stranger = await withKey(['admin'], { namespace: 'other' });
    const cases = [
      [runner, 'page', 403, 403],
      [runner, 'diary', 201, 200],
      [reader, 'diary', 403, 403],
      [stranger, 'page', 404, 404],
      [apiAt(api.url, ''), 'page', 401, 401],
      [api, 'ledger', 404, 404],
      [api, 'machine', 422, 422],
    ] as const;
    for (const [by, name, ...statuses] of cases) {
      const replies = [
        await by.send('POST', '/oauth/logins', { server: name }),
        await by.send('DELETE', `/oauth/grants/${name}`),
      ];
      expect([name, ...replies.map(({ status }) => status)]).toEqual([name, ...statuses]);
    }
    expect((await runner.send('DELETE', '/oauth/grants/diary?user=operator')).status).toBe(403);
    expect((await api.send('POST', '/oauth/logins', { server: 'diary', user: 'someone' })).status).toBe(403);
    const login = await api.ok('POST', '/oauth/logins', { server: 'billing' });
    expect([login.server, (await runner.send('GET', `/oauth/logins/${login.id}`)).status]).toEqual([
      'a2a:billing',
      404,
    ]);
    expect(await apiAt(api.url, '').ok('GET', '/oauth/client.json')).toMatchObject({
      redirect_uris: [`${api.url}/oauth/callback`],
    });
  });

  test('the Servers page connects and disconnects', async () => {
    const page = await open('/servers');
    const card = page.getByRole('region', { name: 'page', exact: true });
    await card.getByRole('button', { name: 'Connect' }).click();
    await consentInBrowser(page, 'clicker');
    await page.getByRole('heading', { name: 'Connected' }).waitFor();
    await page.goto(`${api.url}/console/servers`);
    await card.getByText('whoami').waitFor();
    await card.getByRole('button', { name: 'Disconnect' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Disconnect' }).click();
    await card.getByText('Not connected').waitFor();
  });
});

describe('an assistant', async () => {
  const key = await keyFor('assistant', ['run']);

  test('is given the address through a toolset whose tools cannot be listed yet, and a repeat joins the held call', async () => {
    const { client, tools, call } = await connectMcp({
      url: api.url,
      key,
      path: '/mcp/toolsets/desk',
      form: () => expect.unreachable(),
    });
    expect(tools.map(({ name }) => name)).toEqual(['listed__connect_account']);
    const offered = await client.callTool({ name: 'listed__connect_account', arguments: {} });
    expect((await visit(addressIn(offered.content[0].text))).headers.get('location')).toContain(provider.url);
    const [held, repeat] = [await call('listed__write'), await call('listed__write')];
    expect([repeat.runId, addressIn(held.next)]).toEqual([held.runId, held.workItems[0].data.url]);
    await consentAs('helper', addressIn(held.next));
    const result = await client.callTool({ name: 'listed__write', arguments: {} });
    expect([result._meta['belay/runId'], result.structuredContent.account]).toEqual([held.runId, 'helper']);
    expect(peer.effects.filter(({ account }) => account === 'helper')).toHaveLength(1);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('listed__whoami');
  });

  test('gets neither the tools nor the account of another user of a per_user server', async () => {
    const connect = async (own) => connectMcp({ url: api.url, key: own, path: '/mcp/toolsets/own' });
    const [first, second] = [await keyFor('first', ['run']), await keyFor('second', ['run'])];
    const { client } = await connect(first);
    const offered = await client.callTool({ name: 'private__connect_account', arguments: {} });
    const headers = { authorization: `Bearer ${first}` };
    const atProvider = (await visit(addressIn(offered.content[0].text), headers)).headers.get('location');
    await visit((await consentAs('first', atProvider, { stopAt: '/oauth/callback' })).url, headers);
    const whoami = { name: 'private__whoami', arguments: {} };
    expect((await client.callTool(whoami)).structuredContent.account).toBe('first');
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain(whoami.name);
    const other = await connect(second);
    expect(other.tools.map(({ name }) => name)).toEqual(['private__connect_account']);
    expect((await other.call(whoami.name)).workItems).toMatchObject([{ kind: 'authorization' }]);
  });

  test("is given it at a guide's endpoint and at /mcp", async () => {
    await api.ok('PUT', '/workflows/guide', { name: 'Guide', mcp_tools: ['guided-write'] });
    const guide = await connectMcp({
      url: api.url,
      key: await keyFor('guided', ['run', 'read']),
      path: '/mcp/guides/guide',
    });
    const held = await guide.call('guided-write');
    await consentAs('guided', addressIn(held.next));
    expect(await guide.call('guided-write')).toMatchObject({ caseId: held.caseId, output: { account: 'guided' } });

    await api.ok('PUT', '/workflows/direct', { ...calling('direct'), id: 'direct' });
    const started = await (await connectMcp({ url: api.url, key })).call('run_direct');
    await consentAs('direct', addressIn(started.next));
    expect((await ended(started.caseId)).output.account).toBe('direct');
  });

  test('sees an A2A task that is auth-required, with the address', async () => {
    await api.ok('PUT', '/workflows/asked', { ...calling('asked'), id: 'asked' });
    const send = async (method, params) =>
      (
        await apiAt(api.url, key).ok(
          'POST',
          '/a2a/workflows/asked',
          { jsonrpc: '2.0', id: 1, method, params },
          { 'a2a-version': '1.0' },
        )
      ).result;
    const { task } = await send('SendMessage', {
      message: { messageId: 'm', role: 'ROLE_USER', parts: [{ data: {} }] },
    });
    expect(task.status.state).toBe('TASK_STATE_AUTH_REQUIRED');
    expect((await send('ListTasks', { status: 'TASK_STATE_AUTH_REQUIRED' })).tasks).toHaveLength(1);
    await consentAs('asked', addressIn(task.status.message.parts[0].text));
    await eventually(async () =>
      expect((await send('GetTask', { id: task.id })).status.state).toBe('TASK_STATE_COMPLETED'),
    );
  });
});

test('the database, the logs and the API hold no issued token, and the logs no code', async () => {
  const { id, url } = await parked(calling('page', 'leak'));
  await consentAs('last', url);
  const paths = ['/runs?limit=1000', '/work-items?status=all', '/oauth/grants', '/mcp/servers', '/audit'];
  const replies = [await ended(id), ...(await Promise.all(paths.map((path) => api.ok('GET', path))))];
  const logs = [server.process, ...workers].map(({ stdout, stderr }) => stdout + stderr).join();
  const everything = [await dump(database), logs, JSON.stringify(replies)].join();
  const codes = provider.requests.flatMap(({ params }) => params.code ?? []);
  expect(Math.min(provider.refreshTokens.length, codes.length)).toBeGreaterThan(0);
  expect([...provider.secrets(), ...codes].filter((secret) => everything.includes(secret))).toEqual([]);
});
