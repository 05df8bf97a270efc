import { serveOnLoopback, startModelMock, startRedis } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { chain, eventually, openProject, startCluster } from './stack.ts';

const DOCUMENT = `
openapi: 3.1.0
paths:
  /orders/{id}: { get: { operationId: orders/get }, post: { operationId: orders/update } }
  /refunds: { post: { operationId: refund, requestBody: { content: { application/json: { schema: { required: [amount] } } } } } }
  /exports: { get: { operationId: export } }
`;

const seen = [];
const shop = await serveOnLoopback((request, response) => {
  const isFirst = !seen.some((line) => line.startsWith(`${request.method} ${request.url} `));
  seen.push(`${request.method} ${request.url} ${request.headers.authorization}`);
  if (isFirst && request.url === '/orders/broken') response.destroy();
  else response.end('{"total":5}');
});
const [redis, model] = await Promise.all([startRedis(), startModelMock()]);
const Shop = {
  url: `http://127.0.0.1:${shop.port}`,
  headers: { Authorization: '${SHOP_TOKEN}' },
  openapi: './shop.yaml',
  pool: 'eu',
  rate_limit: '100/minute',
  methods: { refund: { requires_approval: true }, export: { rate_limit: '2/hour' } },
};
const { project, dispose } = await openProject({
  env: { REDIS_URL: redis.url },
  settings: { models: model.settings, services: { Shop } },
});
afterAll(() =>
  dispose()
    .then(() => Promise.all([redis.stop(), model.close()]))
    .then(shop.close),
);
await project.write('shop.yaml', DOCUMENT);
const TOKEN = 'only-the-pool-has-this';
const [{ api }] = await Promise.all([
  startCluster(project),
  project.spawn(['worker', '--pool', 'eu'], { SHOP_TOKEN: TOKEN }).printed(/is ready/),
]);

const node = (id, tool, params = {}) => ({ id, type: 'mcp_call', mcp_server: 'Shop', tool, params });

test("a pool's worker repeats a GET whose connection broke, and asks about a POST", async () => {
  expect(await api.run(chain(node('a', 'orders/get', { id: 'broken' })))).toMatchObject({ status: 'completed' });
  const { id } = await api.run(chain(node('a', 'orders/update', { id: 'broken' })));
  expect(await api.items(id)).toMatchObject([{ kind: 'unknown_outcome' }]);
  expect(seen.splice(0)).toEqual(['GET', 'GET', 'POST'].map((verb) => `${verb} /orders/broken ${TOKEN}`));
});

test("an agent is offered all of a pooled service's methods, and their gates hold", async () => {
  const callsOf = (tools) => [
    { name: tools.find((name) => name.includes('get')), arguments: { id: 7 } },
    { name: tools.find((name) => name.includes('refund')), arguments: { amount: 5 } },
  ];
  model.script(({ turn, tools }) => (turn === 1 ? { toolCalls: callsOf(tools) } : 'Done.'));
  const { id } = await api.run({
    name: 'Desk',
    agents: { clerk: { instructions: 'Be brief.', tools: ['Shop.*'] } },
    steps: [{ id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go' }],
  });
  expect(model.requests[0].tools).toHaveLength(4);
  await eventually(() => expect(seen).toEqual([`GET /orders/7 ${TOKEN}`]));
  const [item] = await api.items(id);
  await api.answer(item, { approved: true });
  expect(await api.settled(id)).toMatchObject({ status: 'completed' });
  expect(seen.splice(0).slice(1)).toEqual([`POST /refunds ${TOKEN}`]);
});

test("a method's rate limit holds whether the service is named as a service or as a server", async () => {
  const asService = { name: 'Export', steps: [{ id: 'a', type: 'call', service: 'Shop', method: 'export' }] };
  for (const workflow of [asService, chain(node('a', 'export'))])
    expect(await api.run(workflow)).toMatchObject({ status: 'completed' });
  const held = await api.launch(asService);
  expect(await api.run(chain(node('a', 'orders/get', { id: 1 })))).toMatchObject({ status: 'completed' });
  expect(await api.ok('GET', `/runs/${held.id}?wait=1`)).not.toMatchObject({ status: 'completed' });
  expect(seen.filter((line) => line.includes('/exports'))).toHaveLength(2);
});
