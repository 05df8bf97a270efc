import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseRoute } from '@belay/runtime';
import { schemaProblems, toYaml } from '@belay/workflow-model';
import { expect, it, onTestFinished } from 'vitest';
import { httpService, serve } from '../../../test/harness.ts';
import { openShop } from '../../../test/rest-service.ts';
import { receivedKey } from '../../received-key.ts';

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ content: { 'application/json': { schema } } });
const object = (properties, ...required) => ({ type: 'object', properties, required });
const api = (paths, schemas = {}) => ({ openapi: '3.0.3', paths, components: { schemas } });
const TEXT = { type: 'string' };

async function shopOf(document, { methods = {}, files = {}, ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'belay-openapi-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries({ 'shop.yaml': document, ...files })) {
    const path = join(folder, 'the api', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : toYaml(content));
  }
  const shop = await openShop(methods, { openapi: join(folder, 'the api', 'shop.yaml'), ...options });
  return { ...shop, list: (wanted?) => shop.connectors.listTools('Shop', 'default', wanted) };
}

const ORDERS = api(
  {
    '/orders/{id}': {
      parameters: [{ name: 'id', in: 'path', required: true, schema: { ...TEXT, readOnly: true } }],
      get: {
        operationId: 'orders/get',
        summary: 'Get an order',
        parameters: ['X-Trace', 'X-Tenant', 'Host', 'Idempotency-Key'].map((name) => ({
          name,
          in: 'header',
          schema: TEXT,
        })),
        responses: { 200: json(ref('Order')) },
      },
      put: {
        operationId: 'putOrder',
        parameters: [
          { name: 'notify', in: 'query' },
          { name: 'seat', in: 'cookie' },
        ],
        requestBody: { required: true, ...json({ allOf: [ref('Order'), object({ note: TEXT })] }) },
        responses: { 204: {} },
      },
      post: { operationId: 'tag', requestBody: { required: true, ...json({ type: 'array', items: TEXT }) } },
    },
  },
  {
    Order: object(
      {
        id: TEXT,
        made: { ...TEXT, readOnly: true },
        total: { type: 'integer', minimum: '0', exclusiveMinimum: true, example: 5 },
        parent: { allOf: [ref('Order')], nullable: true },
      },
      'id',
      'made',
      'total',
    ),
  },
);

it('lists operations with schemas that stand alone, circular ones too', async () => {
  const { list } = await shopOf(ORDERS, { headers: { 'x-tenant': 'a' } });
  const [get, tag, put] = (await list()).tools;
  expect(get).toMatchObject({ name: 'orders/get', description: 'Get an order', annotations: { readOnlyHint: true } });
  expect(Object.keys(get.inputSchema.properties)).toEqual(['id', 'X-Trace', 'Idempotency-Key']);
  expect([tag.inputSchema.required, put.inputSchema.required]).toEqual([
    ['id', 'body'],
    ['id', 'total'],
  ]);
  const order = (total, parent) => ({ id: 'a', made: 'now', total, parent });
  expect(schemaProblems(get.outputSchema, order(1, order(1, null)), 'result')).toEqual([]);
  expect(schemaProblems(get.outputSchema, order(1, order(0, null)), 'result')[0]).toBe(
    'result.parent.total must be > 0',
  );
  expect(put.outputSchema).toEqual({ type: 'null' });
  expect((await list(['tag'])).tools).toEqual([
    { name: 'orders/get', inputSchema: {} },
    tag,
    { name: 'putOrder', inputSchema: {} },
  ]);
});

it('puts each argument where the document says, and a long number as a number', async () => {
  const { call, seen } = await shopOf(ORDERS, { headers: { Cookie: 'session=1' } });
  await call('putOrder', { id: 'a', notify: true, seat: '1; session=2', total: '12345678901234567890' });
  await call('putOrder', { id: 'a', body_id: 'b' });
  await call('tag', { id: 'a', body: ['x'] });
  await call('orders/get', { id: 'a', 'X-Trace': 't 1' });
  expect(seen).toMatchObject([
    {
      line: 'PUT /orders/a?notify=true',
      body: '{"total":12345678901234567890,"id":"a"}',
      headers: { cookie: 'session=1; seat=1%3B%20session%3D2' },
    },
    { body: '{"id":"b"}' },
    { line: 'POST /orders/a', body: '["x"]' },
    { line: 'GET /orders/a', headers: { 'x-trace': 't 1', 'idempotency-key': 'run/step' } },
  ]);
});

it('no argument adds a header or replaces a configured one', async () => {
  const { call, seen } = await shopOf(ORDERS, { headers: { 'x-tenant': 'a' } });
  for (const values of [
    { 'X-Trace': 'a\r\nX-Evil: 1' },
    { 'X-Trace': '支' },
    { 'X-Tenant': 'b' },
    { 'x-tenant': 'b' },
    { Host: 'b' },
    { Authorization: 'b' },
  ])
    expect(await call('orders/get', { id: 'a', ...values })).toMatchObject({ kind: 'refused', code: 'bad_argument' });
  expect(seen).toEqual([]);
});

const LIST = ['a', 'b/'];
const POINT = { x: 1, y: 2 };
it.each([
  ['query', undefined, undefined, LIST, '/?v=a&v=b%2F'],
  ['query', 'form', false, ['a,', 'b'], '/?v=a%2C,b'],
  ['query', 'form', true, POINT, '/?x=1&y=2'],
  ['query', 'form', false, POINT, '/?v=x,1,y,2'],
  ['query', 'spaceDelimited', false, LIST, '/?v=a%20b%2F'],
  ['query', 'pipeDelimited', false, LIST, '/?v=a%7Cb%2F'],
  ['query', 'deepObject', true, { a: ['b'] }, '/?v%5Ba%5D%5B0%5D=b'],
  ['path', undefined, undefined, LIST, '/a,b%2F'],
  ['path', 'simple', true, POINT, '/x=1,y=2'],
  ['path', 'label', true, LIST, '/.a.b%2F'],
  ['path', 'matrix', false, LIST, '/;v=a,b%2F'],
  ['path', 'matrix', true, POINT, '/;x=1;y=2'],
  ['path', 'label', false, ['.'], undefined],
  ['path', 'simple', false, [], undefined],
])('in a %s, the style %s with explode %s writes %j as %s', async (place, style, explode, v, url) => {
  const parameters = [
    { name: 'v', in: place, style, explode, schema: { type: Array.isArray(v) ? 'array' : 'object' } },
  ];
  const document = api({ [place === 'path' ? '/{v}' : '/']: { get: { operationId: 'it', parameters } } });
  const { call, seen } = await shopOf(JSON.stringify(document));
  expect(await call('it', { v })).toMatchObject({ kind: url ? 'result' : 'refused' });
  expect(seen.map(({ line }) => line)).toEqual(url ? [`GET ${url}`] : []);
});

it("writes a form as Stripe's document describes it", async () => {
  const form = {
    schema: object({ expand: {}, metadata: {} }),
    encoding: { expand: { style: 'deepObject', explode: true } },
  };
  const requestBody = { content: { 'application/x-www-form-urlencoded': form } };
  const { call, seen } = await shopOf(api({ '/refunds': { post: { operationId: 'refund', requestBody } } }));
  await call('refund', { expand: ['charge'], metadata: { order: 7 } });
  expect(decodeURIComponent(seen[0].body)).toBe('expand[0]=charge&metadata[order]=7');
});

it('follows references into files beside it, fetches none, and names each operation that it leaves out', async () => {
  let fetched = 0;
  const port = await serve((_, response) => response.end(String(++fetched)));
  const giving = (operationId, $ref) => ({ get: { operationId, responses: { 200: json({ $ref }) } } });
  const paths = {
    '/parts': { $ref: 'parts/paths.yaml#/parts' },
    '/remote': giving('remote', `http://127.0.0.1:${port}/schema.json`),
    '/outside': giving('outside', '../private.json'),
    '/dangling': giving('dangling', '#/components/schemas/None'),
    '/loop': giving('loop', '#/components/schemas/Loop'),
    '/upload': { post: { operationId: 'upload', requestBody: { content: { 'multipart/form-data': {} } } } },
    '/nameless': { get: {} },
    '/twin': { get: { operationId: 'parts' } },
  };
  const files = {
    'parts/paths.yaml': { parts: giving('parts', 'part.yaml') },
    'parts/part.yaml': object({ sku: { $ref: '../shop.yaml#/components/schemas/Sku' }, within: { $ref: '#' } }),
    '../private.json': '{"description":"private"}',
  };
  const { list, call, logged } = await shopOf(api(paths, { Loop: ref('Loop'), Sku: TEXT }), { files });
  const { tools, leftOut } = await list();
  expect(leftOut.map(({ message }) => message)).toEqual(
    [
      /^Shop: remote \(GET \/remote\) is left out, since it refers to http.*fetches nothing/,
      /outside .*private.json is not a JSON or YAML file in the project/,
      /dangling .*None" leads nowhere/,
      /loop .*leads nowhere/,
      /upload .*multipart\/form-data/,
      /GET \/nameless .*no operationId/,
      /GET \/twin .*an earlier operation/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect([tools.length, logged.length, fetched]).toEqual([1, 7, 0]);
  expect(schemaProblems(tools[0].outputSchema, { within: { sku: 1 } }, 'it')).toEqual(['it.within.sku must be string']);
  expect(JSON.stringify(tools)).not.toContain('belay-openapi-');
  expect(await call('parts')).toMatchObject({ kind: 'result' });
  expect(await call('upload')).toMatchObject({ kind: 'refused', message: leftOut[4].message });
});

it.each([
  ['openapi: 3.1.0\npaths:\n  /a: [\n', {}, /shop.yaml:\d:\d+: /],
  ['{"openapi": "3.1.0",\n "paths": {]}', {}, /shop.yaml:2:\d+: /],
  ['info: {}\nswagger: "2.0"', {}, /shop.yaml:2:10: This is Swagger 2.0/],
  ['openapi: 4.0.0', {}, /shop.yaml:1:10: Belay reads OpenAPI 3.0 and 3.1/],
  ['openapi: 3.0\npaths: []', {}, /shop.yaml:2:8: "paths" must be/],
  ['', {}, /not an OpenAPI document/],
  [ORDERS, { putOrdr: { requiresApproval: true } }, /methods.putOrdr .*Did you mean "putOrder"/],
  [ORDERS, { save: { request: parseRoute('PUT /orders/{key}'), requiresApproval: true } }, /"putOrder" makes the same/],
  [ORDERS, { save: { request: parseRoute('PUT /orders/{key}'), maxConcurrent: 1 } }, /a limit, but "putOrder" makes/],
  [
    ORDERS,
    { save: { request: parseRoute('PUT /orders/{key}') }, putOrder: { requiresApproval: true } },
    /"save" makes/,
  ],
])(
  'a fault in the document or in its settings stops the service, and says where (%#)',
  async (document, methods, text) => {
    const { list, call } = await shopOf(document, { methods });
    const message = expect.stringMatching(text);
    expect(await list()).toEqual({ status: 'down', message });
    expect(await call('putOrder', { id: 'a' })).toEqual({ kind: 'refused', code: 'invalid_service', message });
  },
);

it.each(['header', 'query'])('a probe is given the key as it was sent in a %s parameter', async (place) => {
  const pay = { operationId: 'pay', parameters: [{ name: 'ref', in: place, schema: TEXT }] };
  const methods = { pay: { idempotencyArgument: 'ref' } };
  const { send, seen } = await shopOf(api({ '/pay': { post: pay } }), { methods });
  const [target, request] = [{ kind: 'service', service: 'Shop', method: 'pay' }, { idempotencyKey: 'run/шаг 5%' }];
  await send(target, {}, request);
  const [{ headers, line }] = seen;
  const key = receivedKey(httpService('Shop', { url: '', openapi: 'shop.yaml' }, methods), target, request);
  expect([headers.ref ?? new URLSearchParams(line.split('?')[1]).get('ref'), headers['idempotency-key']]).toEqual([
    key,
    key,
  ]);
});

it('takes two operations that make the same request for one tool', async () => {
  const paths = { '/pay/{a}': { post: { operationId: 'pay' } }, '/pay/{b}': { post: { operationId: 'repay' } } };
  const { policyOf } = await shopOf(api(paths));
  expect(await policyOf({ kind: 'tool', server: 'Shop', tool: 'repay' })).toEqual({
    sameAs: { server: 'Shop', tool: 'pay' },
  });
});
