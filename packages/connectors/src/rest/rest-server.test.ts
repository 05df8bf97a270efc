import { parseRoute } from '@belay/runtime';
import { expect, it } from 'vitest';
import { openShop } from '../../test/rest-service.ts';

const method = (request, more = {}) => ({ request: parseRoute(request), ...more });
const METHODS = {
  get: method('GET /orders/{id}'),
  head: method('HEAD /orders/{id}', { response: 'full' }),
  list: method('GET /orders?state=open', { response: 'full' }),
  remove: method('DELETE /orders/{id}'),
  put: method('PUT /orders/{id}'),
  refund: method('POST /refunds', { body: 'form', requiresApproval: true, idempotencyArgument: 'key' }),
  plain: {},
};

it.each([
  ['a/b', 'a%2Fb'],
  ['../admin', '..%2Fadmin'],
  ['..\\admin', '..%5Cadmin'],
  ['a?b=1#c', 'a%3Fb%3D1%23c'],
  ['%2e%2e', '%252e%252e'],
  ['...', '...'],
  ['a\r\nX-Evil: 1', 'a%0D%0AX-Evil%3A%201'],
  ['{id}$&', '%7Bid%7D%24%26'],
  ['支払', '%E6%94%AF%E6%89%95'],
  ['12345678901234567890', '12345678901234567890'],
  [0, '0'],
])('the path argument %j stays one segment', async (id, segment) => {
  const { call, seen } = await openShop(METHODS, { base: '/v1/' });
  await call('get', { id });
  expect(seen.map(({ line }) => line)).toEqual([`GET /v1/orders/${segment}`]);
});

it('refuses arguments that would change the route or what the settings fix, and sends nothing', async () => {
  const { call, seen } = await openShop(METHODS, { base: '?tenant=a' });
  const refusals = [
    ['remove', {}, 'Shop.remove was not called: the argument "id" is missing, and the path /orders/{id} needs'],
    ['remove', { id: null }, 'is null'],
    ['remove', { id: '' }, 'is empty'],
    ['remove', { id: '.' }, 'cannot be "." or ".."'],
    ['remove', { id: '..' }, 'cannot be "." or ".."'],
    ['remove', { id: [1] }, 'is a list'],
    ['list', { tenant: 'b' }, '"tenant" is set in belay.yaml'],
    ['list', { tenant: { ne: 'a' } }, 'is set in belay.yaml'],
    ['list', { state: 'any' }, '"state" is set in belay.yaml'],
    ['refund', { metadata: { 'a][b': 1 } }, 'cannot go in brackets'],
  ] as const;
  for (const [name, values, message] of refusals)
    expect(await call(name, values)).toEqual({
      kind: 'refused',
      code: 'bad_argument',
      message: expect.stringContaining(message),
    });
  expect(seen).toEqual([]);
});

it('puts the other arguments in the query, a JSON body or a form', async () => {
  const { call, seen } = await openShop(METHODS, { headers: { Authorization: 'Bearer mine' } });
  await call('list', { q: 'a&b=c +', tag: ['x', 'y'], created: { gte: 5 }, none: null, Authorization: 'x' });
  await call('remove', { id: 1, force: true });
  await call('put', { id: 1, note: null });
  await call('refund', { amount: 5, items: [{ price: 'p' }], 'expand[]': ['a', 'b'] });
  await call('plain', { a: 1 });
  expect(seen.map(({ line, headers, body }) => [line, headers['content-type'], body])).toEqual([
    ['GET /orders?state=open&q=a%26b%3Dc%20%2B&tag=x&tag=y&created%5Bgte%5D=5&Authorization=x', undefined, ''],
    ['DELETE /orders/1?force=true', undefined, ''],
    ['PUT /orders/1', 'application/json', '{"note":null}'],
    [
      'POST /refunds',
      'application/x-www-form-urlencoded',
      'amount=5&items%5B0%5D%5Bprice%5D=p&expand%5B%5D=a&expand%5B%5D=b&key=run%2Fstep',
    ],
    ['POST /plain', 'application/json', '{"a":1}'],
  ]);
  expect(seen[0].headers.authorization).toBe('Bearer mine');
});

it('only GET and HEAD are safe to repeat, and a gate cannot be passed by another name', async () => {
  const { policyOf, call, seen } = await openShop(METHODS);
  const asTool = (tool) => policyOf({ kind: 'tool', server: 'Shop', tool });
  const safe = { annotatedSafe: true };
  expect(await Promise.all(['get', 'head', 'put', 'remove', 'plain'].map(asTool))).toEqual([safe, safe, {}, {}, {}]);
  expect(await asTool('refund')).toEqual({ requiresApproval: true, repeatable: true });
  expect(await policyOf({ kind: 'service', service: 'Shop', method: 'refund' })).toMatchObject({
    requiresApproval: true,
  });
  expect(await call('refunds')).toMatchObject({ code: 'unknown_tool', message: expect.stringContaining('"refund"') });
  expect(seen).toEqual([]);
});

it("a guide's name finds a method", async () => {
  const { send } = await openShop(METHODS);
  expect(await send({ kind: 'tool_lookup' }, { names: ['Shop-get'] })).toMatchObject({
    value: { 'Shop-get': { server: 'Shop', tool: 'get', input_schema: { required: ['id'] } } },
  });
});

it.each([
  [204, 'application/json', '', { kind: 'result', value: null }],
  [200, 'text/plain', '1.10', { kind: 'result', value: '1.10' }],
  [200, 'text/plain', '{"a":1}', { kind: 'result', value: { a: 1 } }],
  [200, 'application/x-ndjson', '1\n2\n', { kind: 'result', value: '1\n2\n' }],
  [200, 'application/pdf', '%PDF', { kind: 'result', value: { content_type: 'application/pdf', base64: 'JVBERg==' } }],
  [200, 'application/x-own', Buffer.from([255, 0]), { kind: 'result', value: { base64: '/wA=' } }],
  [200, 'image/png', Buffer.alloc(900), { kind: 'refused', code: 'limit_exceeded' }],
  [200, 'text/plain', Buffer.from([255, 0]), { kind: 'interrupted' }],
  [404, 'application/json', '{"message":"No order"}', { kind: 'error', code: 'service_error', message: 'No order' }],
])('reads the reply %i of type %s (%#)', async (status, type, body, outcome) => {
  const answer = (response) => response.writeHead(status, { 'content-type': type }).end(body);
  expect(await (await openShop(METHODS, { answer })).call('get', { id: 1 })).toMatchObject(outcome);
});

it('a full response has the status and the headers, but no cookie', async () => {
  const headers = { Link: '</orders?page=2>', 'Set-Cookie': 'session=1', 'Content-Length': 3 };
  const { call } = await openShop(METHODS, { answer: (response) => response.writeHead(206, headers).end('[1]') });
  const outcome = await call('list');
  expect(outcome).toMatchObject({ value: { status: 206, headers: { link: headers.Link }, body: [1] } });
  expect(JSON.stringify(outcome)).not.toContain('session');
  expect(await call('head', { id: 1 })).toMatchObject({ value: { headers: { 'content-length': '3' }, body: null } });
});

it('an argument cannot lead to the request of a method that has a gate or a limit', async () => {
  const { call, seen } = await openShop(
    {
      update: method('POST /orders/{id}'),
      draft: method('DELETE /orders/draft'),
      remove: method('DELETE /orders/{id}', { requiresApproval: true }),
      purge: method('POST /orders/purge', { requiresApproval: true }),
      refund: method('POST /orders/{id}/refund', { requiresApproval: true }),
      cancel: method('POST /orders/{id}:cancel', { maxConcurrent: 1 }),
    },
    { base: '/v1' },
  );
  for (const id of ['purge', 'PURGE', 'purge/', '7/refund', '7:cancel', 'x/../purge', '../../v1/orders/purge'])
    expect(await call('update', { id }), id).toMatchObject({ kind: 'refused', code: 'bad_argument' });
  expect(seen).toEqual([]);
  await call('update', { id: 'purged' });
  await call('draft');
  await call('refund', { id: 'purge' });
  expect(seen.map(({ line }) => line)).toEqual([
    'POST /v1/orders/purged',
    'DELETE /v1/orders/draft',
    'POST /v1/orders/purge/refund',
  ]);
});

it('a service that takes any method takes no other spelling of a gated one', async () => {
  const { call, seen } = await openShop({ refund: { requiresApproval: true } });
  for (const name of ['Refund', 'refund/', './refund'])
    expect(await call(name), name).toMatchObject({ kind: 'refused', message: expect.stringContaining('"refund"') });
  await call('refunds');
  expect(seen.map(({ line }) => line)).toEqual(['POST /refunds']);
});

it('an argument cannot change the verb', async () => {
  const { call, seen } = await openShop(METHODS);
  for (const name of ['get', 'put', 'refund'])
    expect(await call(name, { id: 1, _method: 'DELETE' }), name).toMatchObject({ code: 'bad_argument' });
  expect(seen).toEqual([]);
});
