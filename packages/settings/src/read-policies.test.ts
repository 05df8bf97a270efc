import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { policiesOf, unmatchedPatterns } from '@belay/runtime';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-policies-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(yaml: string) {
  writeFileSync(join(folder, 'belay.yaml'), yaml);
  return loadSettings({ BELAY_CONFIG: join(folder, 'belay.yaml') }, tmpdir());
}

test.each([
  ['{ name: a, tools: [s.t], deny: No., when: "args.x >" }', /belay.yaml:3:\d+.*bad_expression/s],
  ['{ name: a, tools: [s.t], deny: No., when: arg.x > 1 }', /:3:47.*unknown name, "arg"/s],
  [`{ name: a, tools: [s.t], deny: No., when: "'a' in caller.role" }`, /no field "role".*"roles"/s],
  ['{ name: a, tools: [s.t], deny: No., wen: "true" }', /:3:41.*"wen"/s],
  ['{ name: a, tools: [s.t], approval: { cuont: 2 } }', /"cuont"/],
  ['{ name: first, tools: [s.t], deny: No. }', /:3:13.*already named/s],
  ['{ name: a, tools: [s.t] }', /neither "deny" nor "approval"/],
  ['{ name: a, tools: [s.t], deny: No., approval: {} }', /both "deny" and "approval"/],
  ['{ name: a, tools: [shop__refund], deny: No. }', /Did you mean "shop.refund"/],
  ['{ name: a, tools: [s.t], deny: No., when: [x] }', /"when" must be an expression/],
  ['{ name: a, tools: [shop], deny: No. }', /"shop" cannot match any tool/],
])('the policy %s is refused at its place', (policy, message) => {
  expect(() => load(`policies:\n  - { name: first, tools: ["*"], deny: No. }\n  - ${policy}`)).toThrow(message);
});

test('an agent that is exposed to a bare list of roles is told the right form', () => {
  expect(() => load('a2a_agents: { a: { url: "https://a.example", expose: [support] } }')).toThrow(
    '"expose" must be true, false, or a mapping such as { roles: [support] }.',
  );
});

const settings = load(`
mcp_servers:
  shop: { url: "http://localhost:1/mcp", tools: { keyed: { idempotency_argument: key } } }
  same: { url: "http://127.0.0.1:1/mcp/" }
  staging: { url: "http://localhost:1/mcp", headers: { X-Account: staging } }
services:
  Rest:
    url: http://localhost:2
    methods:
      remove: { request: "DELETE /orders/{id}" }
      drop: { request: "DELETE /orders/{order}" }
      discard: { request: "DELETE /orders/draft" }
policies:
  - { name: large, tools: [shop.refund], when: args.amount > 500, approval: { count: 2 } }
  - { name: huge, tools: ["shop.ref*"], when: args.amount > 5000, approval: true }
  - { name: forced, tools: [shop.refund, shop.wipe], when: "has(args.force) && args.force == true", deny: No. }
  - { name: odd, tools: [shop.odd], when: args.amount, approval: {} }
  - { name: keyed, tools: [shop.keyed], when: "args.key != 'run/step'", deny: No. }
  - { name: order, tools: [Rest.remove], when: "args.id == 7 || args.id == 'draft'", deny: No. }
  - { name: typos, tools: [shp.refund, "a2a:nobody"], deny: No. }`);

test.each([
  ['shop.refund', { amount: 500 }, []],
  ['shop.refund', { amount: 900 }, ['large']],
  ['shop.refund', { amount: '90000000000000000000001' }, ['large', 'huge']],
  ['shop.refund', { amount: 900, force: true }, 'forced'],
  ['shop.refund', { amount: '900' }, 'large'],
  ['shop.refund', {}, 'large'],
  ['shop.wipe', { force: 'True' }, 'forced'],
  ['shop.wipe', { force: 'no' }, []],
  ['shop.odd', { amount: 1 }, 'odd'],
  ['shop.keyed', { key: 'mine' }, []],
  ['same.refund', { amount: 900 }, ['large']],
  ['staging.refund', { amount: 900 }, []],
  ['Rest.drop', { order: 7, id: 1 }, 'order'],
  ['Rest.drop', { order: 8 }, []],
  ['Rest.discard', {}, []],
])('%s with %j is denied by, or needs the approvals of, %j', (name, args, expected) => {
  const [server, tool] = name.split('.');
  const { denied, approvals = [] } = policiesOf(settings).judge({
    target: { kind: 'tool', server, tool },
    arguments: args,
    callers: [{ name: 'ann', roles: [] }],
    namespace: 'default',
    idempotencyKey: 'run/step',
    schema: { type: 'object', properties: { force: { type: 'boolean' } } },
  });
  expect(denied?.policy ?? approvals.map(({ policy }) => policy)).toEqual(expected);
});

test('a pattern of an unknown server or agent is warned of, without asking any server', async () => {
  expect(await unmatchedPatterns(settings)).toEqual([
    'The pattern "shp.refund" of the policy "typos" matches no known tool. Did you mean "shop.refund"?',
    'The pattern "a2a:nobody" of the policy "typos" matches no known tool.',
  ]);
});
