import { expect, test } from 'vitest';
import { unmatchedInToolset, unmatchedPatterns } from './unmatched-patterns.ts';

test('with only the locked tools known, a near miss is warned of, and a tool that is merely not locked is not', async () => {
  const policies = [{ name: 'no', tools: ['shop.refnud', 'shop.refund', 'shop.cancel', 'shop.delete_*'], deny: 'No.' }];
  const servers = new Map([['shop', { transport: { kind: 'http' }, tools: new Map() }]]);
  const settings = { policies, servers, services: new Map(), agents: new Map() };
  expect(await unmatchedPatterns(settings, { tools: async () => ['refund'], isPartial: true })).toEqual([
    'The pattern "shop.refnud" of the policy "no" matches no known tool. Did you mean "shop.refund"?',
  ]);
});

test("a toolset's misspelt tool or workflow is warned of, and a server that it has whole is not asked", async () => {
  const server = { transport: { kind: 'http' }, tools: new Map() };
  const servers = new Map([
    ['shop', server],
    ['crm', server],
    ['own', { ...server, perRun: true }],
  ]);
  const settings = { policies: [], servers, services: new Map(), agents: new Map() };
  const tools = ['shop.refnud', 'shop.refund', 'crm.*', 'own.mine', 'workflow:refund_all'];
  const asked = [];
  const known = { tools: async (name) => asked.push(name) && ['refund'], workflows: async () => ['refund-all'] };
  expect(await unmatchedInToolset(settings, { name: 'support', tools }, known)).toEqual([
    'The pattern "shop.refnud" of the toolset "support" matches no known tool. Did you mean "shop.refund"?',
    'The pattern "workflow:refund_all" of the toolset "support" matches no known tool. Did you mean "workflow:refund-all"?',
  ]);
  expect(asked).toEqual(['shop']);
});
