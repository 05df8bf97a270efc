import { randomBytes } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ADMIN_KEY, consentAs, Project, serveOnLoopback, startOAuthProvider, startProtectedMcp } from '@belay/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { agentAt, request } from './a2a-peer.ts';
import { apiAt, dump, eventually, projectForTest, query, steps } from './stack.ts';

// Each test starts several processes in turn.
vi.setConfig({ testTimeout: 180_000 });

const [OLD, NEW] = [randomBytes(32).toString('hex'), randomBytes(32).toString('base64')];
const keys = (...list) => ({ BELAY_ENCRYPTION_KEY: list.join(',') });
const publishedKeys = async ({ url }) => (await apiAt(url).ok('GET', '/.well-known/jwks.json')).keys;

test('credentials that were stored in clear are encrypted once there is a key, and outlive its rotation', async () => {
  const posts = [];
  let status = 503;
  const hook = await serveOnLoopback(({ url, headers }, response) => {
    posts.push({ url, token: headers['x-a2a-notification-token'], status });
    response.writeHead(status).end();
  });
  onTestFinished(hook.close);
  const { project, database } = await projectForTest({ settings: { allow: { hosts: [`127.0.0.1:${hook.port}`] } } });
  const keyless = await project.serve('up');
  const published = await publishedKeys(keyless);
  await apiAt(keyless.url).ok('POST', '/workflows', steps('ask', { id: 'a', type: 'halt', reason: 'Go?' }));
  const config = { url: `${hook.url}/secret-path`, token: 'secret-token' };
  const send = ({ url }) => agentAt(url).send(request('run_ask'), {}, { taskPushNotificationConfig: config });
  const { id: taskId } = await send(keyless);
  await eventually(() => expect(posts).not.toEqual([]));
  await keyless.process.stop();
  const [{ private_key: jwk }] = await query(database, 'SELECT private_key FROM signing_keys');
  const inClear = async () => {
    const all = await dump(database);
    return [JSON.parse(jwk).d, 'secret-path', 'secret-token'].filter((secret) => all.includes(secret));
  };
  expect(await inClear()).toHaveLength(3);

  const first = await project.serve('agent', keys(OLD, NEW));
  expect(await inClear()).toEqual([]);
  const second = await project.serve('up', keys(NEW, OLD));
  await send(first);
  await eventually(async () => expect(await query(database, 'SELECT FROM deliveries')).toHaveLength(2));
  expect(await inClear()).toEqual([]);
  expect(await publishedKeys(first)).toEqual(published);
  await Promise.all([first.process.stop(), second.process.stop()]);

  expect((await project.run(['encryption', 'status'], keys(NEW, OLD))).stdout).toMatch(/Key 2 .* is still needed/);
  expect((await project.run(['encryption', 'reencrypt'], keys(NEW, OLD))).stdout).toMatch(/Key 2 .* encrypts nothing/);
  status = 204;
  await query(database, 'UPDATE deliveries SET due_at = now()');
  const last = await project.serve('up', keys(NEW));
  expect(await publishedKeys(last)).toEqual(published);
  expect((await agentAt(last.url).ok('ListTaskPushNotificationConfigs', { taskId })).configs).toMatchObject([config]);
  const delivered = { url: '/secret-path', token: 'secret-token', status };
  await eventually(() => expect(posts.filter((post) => post.status === 204)).toEqual([delivered, delivered]));
});

test('a wrong or missing key stops a server or a command at its start, and changes nothing until the key is discarded', async () => {
  const { project, database } = await projectForTest();
  await (await project.serve('scheduler', keys(OLD))).process.stop();
  const before = await dump(database);
  const commands = [['gateway'], ['worker'], ['runs', 'list']];
  const refusals = await Promise.all(
    commands.map((command, index) => project.run(command, index % 2 ? {} : keys(NEW))),
  );
  for (const [index, { code, stderr }] of refusals.entries()) {
    expect(code).not.toBe(0);
    expect(stderr).toContain(`BELAY_ENCRYPTION_KEY ${index % 2 ? 'is not set' : 'does not hold it'}`);
  }
  const discard = /belay (encryption discard \w+)/.exec(refusals[0].stderr)[1].split(' ');
  expect((await project.run(discard, keys(OLD))).stderr).toContain('is not lost');
  expect(await dump(database)).toBe(before);

  expect((await project.run(discard, keys(NEW))).stdout).toBe('Erased signing key (1).\n');
  expect(await publishedKeys(await project.serve('agent', keys(NEW)))).toHaveLength(2);
});

test('a consent outlives a rotation of the key, and is asked for again once its key is discarded', async () => {
  const provider = await startOAuthProvider();
  const tracker = await startProtectedMcp(provider);
  onTestFinished(() => [provider, tracker].forEach(({ close }) => close()));
  const settings = { mcp_servers: { tracker: { url: tracker.url, oauth: true } } };
  const { project, database } = await projectForTest({ settings });
  const workflow = steps('call', { id: 'a', type: 'mcp', server: 'tracker', tool: 'write' });
  const consent = async ({ url }, account) => {
    const api = apiAt(url);
    const { id } = await api.run(workflow);
    const [{ data }] = await api.items(id);
    await consentAs(account, data.url, { stopAt: '/oauth/callback' });
    await consentAs(account, data.url);
    await eventually(async () => expect((await api.settled(id)).status).toBe('completed'));
  };
  const idsInUse = async () => [...new Set((await dump(database)).match(/(?<=enc1\.)\w+/g))];
  const first = await project.serve('up', keys(OLD, NEW));
  await consent(first, 'ann');
  const [oldId] = await idsInUse();

  await project.run(['encryption', 'reencrypt'], keys(NEW, OLD));
  const [newId, ...others] = await idsInUse();
  expect([newId === oldId, others]).toEqual([false, []]);
  await provider.expireAccessTokens();
  expect((await apiAt(first.url).run(workflow)).status).toBe('completed');
  await first.process.stop();

  for (const id of [oldId, newId]) expect((await project.run(['encryption', 'discard', id])).code).toBe(0);
  expect(await idsInUse()).toEqual([]);
  await consent(await project.serve('up', keys(randomBytes(32).toString('hex'))), 'bob');
  expect(tracker.effects.map(({ account }) => account)).toEqual(['ann', 'ann', 'bob']);
});

test('with DATABASE_URL, OAuth is refused without a key', async () => {
  const tracker = { url: 'http://127.0.0.1:1/mcp', oauth: true };
  const { project } = await projectForTest({ settings: { mcp_servers: { tracker } } });
  const { code, stderr } = await project.run(['scheduler']);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/mcp_servers.tracker.oauth in belay.yaml needs BELAY_ENCRYPTION_KEY.*openssl rand -hex 32/);
});

test("the private database's key is generated once, is masked, and no module inherits a key", async () => {
  const services = { peek: { module: './peek.mjs' } };
  const project = await Project.create({ services }, { BELAY_ADMIN_KEY: ADMIN_KEY });
  onTestFinished(() => project.dispose());
  await project.write(
    'peek.mjs',
    `import { readFileSync } from 'node:fs';
     export const look = () => ({ file: readFileSync('.belay/encryption.key', 'utf8'), env: process.env.BELAY_ENCRYPTION_KEY ?? null });`,
  );
  const look = async ({ url }) => {
    const step = { id: 'a', type: 'call', service: 'peek', method: 'look', output: 'out' };
    return (await apiAt(url).run(steps('look', step))).output.out;
  };
  const [one, other] = await Promise.all([project.serve('up'), project.serve('up')]);
  const file = join(project.dir, '.belay/encryption.key');
  const key = (await readFile(file, 'utf8')).trim();
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await publishedKeys(one)).toEqual(await publishedKeys(other));
  const masked = { file: expect.stringMatching(/^\W+\w+\WBELAY_ENCRYPTION_KEY\W+$/), env: null };
  expect(await look(one)).toEqual(masked);
  const { stdout } = await project.run(['encryption', 'status', '--json']);
  const { key_ids: ids, credentials } = JSON.parse(stdout);
  expect(credentials).toEqual([{ kind: 'signing key', key_id: ids[0], count: 1 }]);
  await Promise.all([one.process.stop(), other.process.stop()]);
  expect(await look(await project.serve('up', keys(NEW, key)))).toEqual(masked);
});
