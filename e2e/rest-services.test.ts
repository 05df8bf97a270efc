import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveOnLoopback } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { chain, projectForTest, startEmbedded, steps } from './stack.ts';

const DOCUMENT = `
openapi: 3.1.0
paths:
  /orders/{id}:
    get:
      operationId: getOrder
      responses:
        200:
          content:
            application/json:
              schema: { type: object, properties: { total: { type: number } }, additionalProperties: false }
  /refunds:
    post:
      operationId: refund
      requestBody: { required: true, content: { application/json: { schema: { required: [amount] } } } }
  /files:
    post: { operationId: upload, requestBody: { content: { multipart/form-data: {} } } }
`;

const node = (id, mcp_server, tool, params = {}) => ({ id, type: 'mcp_call', mcp_server, tool, params });

test('an HTTP service is listed, locked, checked, gated, pooled and limited like a server', async () => {
  const seen = [];
  const load = { now: 0, most: 0 };
  const { port, close } = await serveOnLoopback((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    load.most = Math.max(load.most, ++load.now);
    setTimeout(() => {
      load.now--;
      response.end('{"total":5}');
    }, 30);
  });
  onTestFinished(close);
  const url = `http://127.0.0.1:${port}`;
  const services = {
    Shop: { url, openapi: './shop.yaml', max_concurrent: 1, methods: { refund: { requires_approval: true } } },
    Old: { url },
  };
  const { project } = await projectForTest({ settings: { services, workflows: ['flows'] } });
  await project.write('shop.yaml', DOCUMENT);
  const reading = (field, method = 'getOrder') =>
    steps(
      'read',
      { id: 'get', type: 'call', service: 'Shop', method, input: { id: 7 }, output: 'order' },
      { id: 'old', type: 'call', service: 'Old', method: 'anything', input: { total: `$order.${field}` } },
    );
  await project.write('flows/read.json', reading('total'));
  expect(await project.run(['lock'])).toMatchObject({ code: 0 });
  const { servers } = JSON.parse(readFileSync(join(project.dir, 'belay.lock'), 'utf8'));
  expect([Object.keys(servers), Object.keys(servers.Shop.tools)]).toEqual([['Shop'], ['getOrder']]);
  await project.write('typo.json', reading('totl'));
  expect(JSON.stringify(await project.run(['validate', 'typo.json']))).toMatch(/totl.*Did you mean \\"total/);

  const { api } = await startEmbedded(project);
  expect(await project.run(['tools', 'Shop'])).toMatchObject({
    stdout: expect.stringContaining('getOrder'),
    stderr: expect.stringContaining('upload (POST /files) is left out'),
  });
  expect(await api.ok('GET', '/mcp/servers?wait=30')).toContainEqual(
    expect.objectContaining({ name: 'Shop', tool_count: 2, warnings: [expect.stringContaining('upload')] }),
  );
  expect((await api.send('POST', '/runs', { workflow: reading('total', 'upload') })).text).toContain('multipart');
  expect(await api.run(reading('total'))).toMatchObject({ status: 'completed' });
  expect(await api.run(chain(node('a', 'Old', 'other')))).toMatchObject({ status: 'completed' });
  expect(seen.splice(0)).toEqual(['GET /orders/7', 'POST /anything', 'POST /other']);

  const nodes = ['a', 'b', 'c'].map((id) => node(id, 'Shop', 'getOrder', { id }));
  expect(await api.run({ name: 'Three', nodes, edges: [] })).toMatchObject({ status: 'completed' });
  expect([seen.splice(0).length, load.most]).toEqual([3, 1]);

  const { id } = await api.run(chain(node('pay', 'Shop', 'refund', { amount: 5 })));
  const [item] = await api.items(id);
  expect(seen).toEqual([]);
  await api.answer(item, { approved: true });
  expect(await api.settled(id)).toMatchObject({ status: 'completed' });
  expect(seen).toEqual(['POST /refunds']);
});
