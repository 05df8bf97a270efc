import { ApiError, createClient } from '@belay/client';
import { ADMIN_KEY } from '@belay/testkit';
import { expect, test } from 'vitest';
import { chain, eventually, node, projectForTest, stackForFile } from './stack.ts';

const { project, api, ledger } = await stackForFile();
const refund = {
  ...chain(node('pay', 'effect', { value: '${params.amount}' }, { requires_approval: true })),
  name: 'Refund',
};

async function belay(words: string | string[], env = {}) {
  const { code, stdout, stderr } = await project.run(Array.isArray(words) ? words : words.split(' '), env);
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return stdout;
}
const json = async (words, env?) => JSON.parse(await belay(`${words} --json`, env));

test('a workflow is pushed, run, approved by another key, inspected and deleted from a terminal', async () => {
  await project.write('refund.json', refund);
  await project.write('input.yaml', Buffer.from('\ufeffamount: 80 # In euros.\r\n', 'utf16le'));
  expect(await belay('workflows push refund.json')).toBe('refund.json: refund is at revision 1\n');
  expect(await belay('workflows list')).toMatch(
    /^ID +NAME +FORMAT +REVISION +UPDATED +NEXT\nrefund +Refund +graph +1 /,
  );
  expect(JSON.parse(await belay('workflows get refund'))).toEqual(refund);

  const id = (await belay('run refund --input @input.yaml --detach')).trim();
  await api.settled(id);
  const [item] = await json(`items list --run ${id}`);
  expect(await belay(`items show ${item.id}`)).toContain('"value": 80');
  const dana = { BELAY_API_KEY: (await belay('keys create dana --scopes read,approve --roles finance')).trim() };
  await belay(['items', 'approve', item.id, '--arguments', '{"label": "pay", "value": 50}', '--comment', 'less'], dana);

  expect(await json(`runs watch ${id}`)).toMatchObject({ status: 'completed', output: { pay: { value: 50 } } });
  expect(await belay(`runs show ${id}`)).toMatch(/revision 1: completed.*pay +completed +1 /s);
  expect(await belay('runs list --workflow refund --status completed')).toContain(id);
  expect(await project.run(['items', 'reject', item.id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('dana has answered'),
  });
  expect(await project.run(['workflows', 'delete', 'refund'], dana)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('write scope'),
  });
  await belay('workflows delete refund');
  const [key] = await json('keys list');
  expect(key).toMatchObject({ name: 'dana', roles: ['finance'] });
  await belay(`keys revoke ${key.id}`);
  expect(await project.run(['runs', 'list'], dana)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('revoked'),
  });
});

test('servers and their tools are listed, and a run is cancelled', async () => {
  expect(await belay('tools')).toMatch(/ledger +up +\d+.*\nfile_tools +up +3/);
  expect(await belay('tools file_tools')).toMatch(/write_file +path content/);
  expect(await belay('tools file_tools write_file')).toMatch(/^name: write_file\n.*content:\n +type: string/s);
  expect(await project.run(['tools', 'file_tools', 'write_fil'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "write_file"?'),
  });
  const { id } = await api.run(refund, { amount: 1 });
  expect(await belay(`runs cancel ${id}`)).toBe(`Run ${id} is cancelled.\n`);
});

test('the list of servers shows all that a broken one said', async () => {
  const script = "console.error('noise '.repeat(20), '\\nno such folder'); process.exit(1)";
  const settings = { mcp_servers: { broken: { command: process.execPath, args: ['-e', script] } } };
  const { stdout, stderr } = await (await projectForTest({ settings })).project.run(['tools']);
  expect(stdout).toMatch(/broken +down/);
  expect(stderr).toContain('no such folder');
});

test('keys that may not read can still cancel and approve', async () => {
  await api.ok('POST', '/workflows', { ...refund, id: 'own' });
  const { key } = await api.ok('POST', '/keys', { name: 'runner', scopes: ['run'] });
  const launch = { workflow_id: 'own', input: { amount: 1 } };
  const { id } = await api.ok('POST', '/runs?wait=30', launch, { authorization: `Bearer ${key}` });
  expect(await belay(`runs cancel ${id}`, { BELAY_API_KEY: key })).toMatch(/cancelled/);
  await eventually(async () => expect((await api.settled(id)).status).toBe('cancelled'));

  const [item] = await api.items((await api.run(refund, { amount: 1 })).id);
  const approver = await api.ok('POST', '/keys', { name: 'approver', scopes: ['approve'] });
  const said = await belay(`items approve ${item.id}`, { BELAY_API_KEY: approver.key });
  expect(said).toBe(`Answered ${item.id} of run ${item.run_id}.\n`);
});

test('run by id shows warnings and what would be approved, and suggests a near id', async () => {
  await api.ok('POST', '/workflows', { ...refund, id: 'payout', colour: 'red' });
  const { stderr } = await project.run(['run', 'payout', '--input', 'amount: 7']);
  expect(stderr).toMatch(/warning: Unknown key "colour".*"value":7.*items approve (\S+)\n +belay items reject \1/s);
  expect((await project.run(['run', 'payot'])).stderr).toContain('Did you mean "payout"?');
});

test('the client refuses an id that would lead to another route, and a key that cannot be sent', async () => {
  const client = createClient({ url: api.url, apiKey: ADMIN_KEY });
  for (const id of ['', '.', '..']) await expect(client.runs.get(id)).rejects.toThrow('is not an id');
  expect(() => createClient({ url: api.url, apiKey: 'belay_abc…' })).toThrow('Copy it again');
});

test('with no server, answering a work item takes its run on', async () => {
  const { project: alone, ledger: own } = await projectForTest({ settings: { workflows: ['flows'] } });
  await alone.write('flows/refund.json', refund);
  const waiting = await alone.run(['run', 'refund', '--input', '{"amount": 5}']);
  const [, item] = /belay items approve (\S+)/.exec(waiting.stderr)!;
  expect([waiting.code, own.calls()]).toEqual([3, []]);

  const { code, stderr } = await alone.run(['items', 'approve', item]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/answered by[^]*✓ pay[^]*completed/)]);
  expect(stderr).not.toContain('is waiting for someone');
  expect(own.calls()).toHaveLength(1);
});

test('the typed client follows pages and events, and throws coded errors', async () => {
  const client = createClient({ url: api.url, apiKey: ADMIN_KEY });
  const { id: workflow_id } = await client.workflows.create(
    JSON.stringify({ ...chain(node('typed', 'effect')), id: 'typed' }),
  );
  const launched = [];
  for (const key of ['a', 'b', 'b', 'c'])
    launched.push(await client.runs.launch({ workflow_id }, { wait: 30, idempotencyKey: key }));

  expect(await Array.fromAsync(client.runs.list({ workflow_id, limit: 2 }))).toHaveLength(3);
  expect(ledger.calls('typed')).toHaveLength(3);
  expect((await Array.fromAsync(client.runs.follow(launched[0].id))).at(-1)).toMatchObject({
    type: 'run_status',
    status: 'completed',
  });
  const refusal = await client.workflows.delete(workflow_id, { ifRevision: 9 }).catch((error) => error);
  expect(refusal).toBeInstanceOf(ApiError);
  expect(refusal).toMatchObject({ status: 412, code: 'revision_changed' });
});

test('the docs are served without a key, from the schemas that validate', async () => {
  const read = async (path) => (await fetch(api.url + path)).text();
  expect(await read('/docs')).toContain('<title>Belay API</title>');
  const { paths, components } = JSON.parse(await read('/docs/openapi.json'));
  expect(paths['/keys'].post.requestBody.content['application/json'].schema.required).toEqual(['name', 'scopes']);
  expect(paths['/runs'].get.parameters.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['limit', 'status', 'workflow_id']),
  );
  expect(components.schemas.Step.required).toContain('attempts');
  for (const name of ['graph', 'steps', 'guide', 'settings', 'test', 'lock']) {
    await expect(
      `${JSON.stringify(JSON.parse(await read(`/docs/schemas/${name}.json`)), null, 2)}\n`,
    ).toMatchFileSnapshot(`../schemas/${name}.json`);
  }
});
