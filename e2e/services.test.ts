import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createNetServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { dump, eventually, mcp, projectForTest, startEmbedded, steps } from './stack.ts';

const call = (id, service, method, input, more = {}) => ({
  id,
  type: 'call',
  service,
  method,
  input,
  output: id,
  ...more,
});

/** An HTTP service that doubles `n`, and never answers `/hang`. */
async function stockService() {
  const requests = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push({ url: request.url, key: request.headers['idempotency-key'] });
      if (request.url !== '/hang')
        response.setHeader('content-type', 'application/json').end(JSON.stringify({ n: JSON.parse(body).n * 2 }));
    });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}`, requests };
}

test('a workflow calls services bound to an MCP server, an HTTP endpoint and a module, and searches its files', async () => {
  const stock = await stockService();
  const services = {
    Orders: { mcp_server: 'ledger' },
    Stock: { url: stock.url },
    Pricing: { module: './pricing.mjs' },
  };
  const { project } = await projectForTest({ settings: { services } });
  await project.write('pricing.mjs', 'export const quote = ({ n }) => ({ word: `price${n}` });');
  await project.write('workspace/docs/prices.md', 'Nothing here.\nThe price42 tier is the dearest.\n');
  const workflow = steps(
    'all-kinds',
    call('order', 'Orders', 'read', { value: 21 }),
    call('stock', 'Stock', 'double', { n: '$order.value' }),
    call('price', 'Pricing', 'quote', { n: '$stock.n' }),
    { id: 'find', type: 'file_search', query: '$price.word', files: ['docs/*.md'], output: 'found' },
    { id: 'end', type: 'end', result: '$found.results.0' },
  );
  await project.write('flow.json', workflow);
  await project.write('typo.json', steps('typo', call('a', 'Pricng', 'quote', {})));

  const { code, stdout } = await project.run(['run', 'flow.json']);

  expect([code, JSON.parse(stdout)]).toMatchObject([0, { file: 'docs/prices.md', line_number: 2 }]);
  expect(await project.run(['run', 'typo.json'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "Pricing"?'),
  });
});

test('after kill -9 during an HTTP call, the service is called again only once someone says so, under the same key', async () => {
  const stock = await stockService();
  const { project } = await projectForTest({ settings: { services: { Stock: { url: stock.url } } } });
  const first = await startEmbedded(project);
  const { id } = await first.api.launch(steps('reserve', call('reserve', 'Stock', 'hang', { n: 1 })));
  await eventually(() => expect(stock.requests).toHaveLength(1));
  await first.worker.process.stop('SIGKILL');

  const { api } = await startEmbedded(project);
  expect([(await api.settled(id)).status, stock.requests.length]).toEqual(['waiting', 1]);
  await api.answer((await api.items(id))[0], { resolution: 'retry' });

  await eventually(() => expect(stock.requests.map(({ key }) => key)).toEqual([`${id}/reserve`, `${id}/reserve`]));
});

test("what a module prints reaches the terminal with secrets masked, and stays out of the run's output", async () => {
  const { project } = await projectForTest({
    settings: { services: { Code: { module: './code.mjs' } }, secrets: ['SHOP_TOKEN', 'SHOP_KEY'] },
    env: { SHOP_TOKEN: 'a-token-of-the-shop', SHOP_KEY: 'first-line-of-the-key\nsecond-line-of-the-key' },
  });
  await project.write(
    'code.mjs',
    'export const talk = () => console.log("Using", process.env.SHOP_TOKEN, process.env.SHOP_KEY) ?? process.cwd();',
  );
  await project.write(
    'flow.json',
    steps('talk', call('a', 'Code', 'talk', {}), { id: 'end', type: 'end', result: '$a' }),
  );

  const { code, stdout, stderr } = await project.run(['run', 'flow.json']);

  expect([code, stdout]).toEqual([0, expect.stringContaining(project.dir)]);
  expect([stdout.includes('Using'), stderr.includes('Using')]).toEqual([false, true]);
  expect(stderr).not.toMatch(/of-the-shop|of-the-key/);
});

test("a module's exit costs other runs nothing, a drain lets its call finish, and kill -9 ends it while it spins", async () => {
  const { project } = await projectForTest({
    settings: { services: { Code: { module: './code.mjs' }, Bad: { module: './bad.mjs' } } },
  });
  await project.write('bad.mjs', 'export const quit = () => process.exit(3);');
  await project.write(
    'code.mjs',
    `import { existsSync, writeFileSync } from 'node:fs';
    import { connect } from 'node:net';
    import { setTimeout as sleep } from 'node:timers/promises';
    export async function hold() { writeFileSync('held', ''); while (!existsSync('go')) await sleep(10); return 1; }
    export const spin = ({ port }) => new Promise(() => connect(port, '127.0.0.1', () => { for (;;); }));`,
  );
  const first = await startEmbedded(project);
  const held = await first.api.launch(steps('held', call('a', 'Code', 'hold', {})));
  await eventually(() => expect(existsSync(join(project.dir, 'held'))).toBe(true));
  const quit = await first.api.launch(steps('quit', call('a', 'Bad', 'quit', {})));
  expect((await first.api.settled(quit.id)).status).toBe('waiting');
  const stopped = first.worker.process.stop('SIGINT');
  await first.worker.process.printed(/stopping|drain/i);
  await project.write('go', '');
  await stopped;

  const { api, worker } = await startEmbedded(project);
  expect((await api.settled(held.id)).status).toBe('completed');
  // The module's connection closes when its process ends.
  const witness = createNetServer().listen(0, '127.0.0.1');
  onTestFinished(() => void witness.close());
  await once(witness, 'listening');
  const connected = once(witness, 'connection');
  await api.launch(steps('spin', call('a', 'Code', 'spin', { port: witness.address().port })));
  const [socket] = await connected;
  await worker.process.stop('SIGKILL');
  await eventually(() => expect(socket.closed).toBe(true));
});

test("a document's own servers are the operator's to allow", async () => {
  const { project, ledger, database } = await projectForTest({
    env: { TOKEN: 'a-token-of-the-file', OTHER: 'not-to-be-read' },
  });
  const [allowed, other] = [await ledger.serve({ token: 'a-token-of-the-file' }), await ledger.serve()];
  await project.write('belay.yaml', {
    mcp_servers: { ledger: ledger.stdio },
    allow: { hosts: [`127.0.0.1:${allowed.port}`], env: ['TOKEN', 'UNSET'] },
  });
  const { api } = await startEmbedded(project);
  const launch = (own, query = '', name = 'own') =>
    api.send('POST', `/runs?wait=30${query}`, {
      workflow: {
        ...steps('inline', mcp('first', 'effect'), mcp('call', 'read', {}, { server: name })),
        mcp_servers: { [name]: own },
      },
    });
  const withToken = (name) => ({ url: allowed.url, headers: { Authorization: `Bearer \${${name}}` } });

  for (const refused of [ledger.stdio, { url: other.url }, withToken('OTHER')]) {
    expect(await launch(refused)).toMatchObject({ status: 422, body: { diagnostics: [{ code: 'not_allowed' }] } });
  }
  expect((await launch(withToken('UNSET'))).body).toMatchObject({
    status: 'failed',
    steps: [],
    error: { message: expect.stringContaining('UNSET') },
  });
  expect(ledger.calls()).toEqual([]);

  expect((await launch(withToken('TOKEN'))).body.status).toBe('completed');
  expect((await launch(ledger.stdio, '&trusted=true')).body.status).toBe('completed');
  expect((await launch({ command: 'overruled-by-the-settings' }, '', 'ledger')).body.status).toBe('completed');
  expect(await dump(database)).not.toContain('a-token-of-the-file');
});
