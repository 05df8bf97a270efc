import { expect, test } from 'vitest';
import { unmatchedPatterns } from './unmatched-patterns.ts';

test('with only the locked tools known, a near miss is warned of, and a tool that is merely not locked is not', async () => {
  const policies = [{ name: 'no', tools: ['shop.refnud', 'shop.refund', 'shop.cancel', 'shop.delete_*'], deny: 'No.' }];
  const servers = new Map([['shop', { transport: { kind: 'http' }, tools: new Map() }]]);
  const settings = { policies, servers, services: new Map(), agents: new Map() };
  expect(await unmatchedPatterns(settings, { tools: async () => ['refund'], isPartial: true })).toEqual([
    'The pattern "shop.refnud" of the policy "no" matches no known tool. Did you mean "shop.refund"?',
  ]);
});
