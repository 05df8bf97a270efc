import { expect, test } from 'vitest';
import { policiesOf } from './policies.ts';

const server = (kind, url) => ({ transport: { kind, url }, tools: new Map() });
const servers = new Map([
  ['Shop', server('rest', 'http://shop.test')],
  ['bank', server('http', 'http://127.0.0.1:8000/mcp')],
]);

function isDenied(when, call) {
  const policies = [{ name: 'no', tools: ['Shop.pay', 'bank.pay'], when, deny: 'No.' }];
  const judge = policiesOf({ servers, services: new Map(), agents: new Map(), policies });
  return judge.judge({ callers: [{ name: 'ann', roles: [] }], namespace: 'default', ...call }).denied !== undefined;
}

test.each([
  ['args.force == true', { force: 'true' }, true],
  ['args.force == true', { force: 1 }, true],
  ['args.force == true', { force: 'false' }, false],
  ['args.force == true && args.count > 0', { force: 'True', count: 1 }, true],
  ['args.id in [7, 8]', { id: '7' }, true],
  ["args.to.id == '7'", { to: { id: 7 } }, true],
  ["args.id != '7'", { id: '7' }, false],
  ['args.name.size() > 5', { name: '5' }, false],
])('for an HTTP method with no schema, %s on %j is %s', (when, args, denied) => {
  expect(isDenied(when, { target: { kind: 'service', service: 'Shop', method: 'pay' }, arguments: args })).toBe(denied);
});

test.each([
  ['localhost:8000/mcp/', true],
  ['127.1:8000//MCP', true],
  ['127.0.0.2:8000/mcp', true],
  ['[::ffff:127.0.0.1]:8000/mcp', true],
  ['a.localhost:8000/mcp', true],
  ['localhost:8001/mcp', false],
])("whether a workflow's own server at %s is the configured one: %s", (address, denied) => {
  const plan = { servers: [{ name: 'mine', kind: 'http', url: [`http://${address}`] }] };
  expect(isDenied('true', { target: { kind: 'tool', server: 'mine', tool: 'pay' }, arguments: {}, plan })).toBe(denied);
});
