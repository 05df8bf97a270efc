import { expect, test } from 'vitest';
import { offerOwnTool, offerServerTool, toolboxOf } from './offered-tools.ts';

test("a gated tool is gated under its server's name too", () => {
  const refund = { name: 'refund', description: '', schema: {}, service: 'Shop', method: 'refund' };
  const offers = [
    offerOwnTool({ kind: 'service', ...refund, requires_approval: true }),
    ...['refund', 'find'].map((tool) => offerServerTool('shop', tool, '', {})),
  ];
  const gates = [...toolboxOf(offers, () => 'shop')].map(([name, { choice }]) => [name, choice?.requires_approval]);
  expect(Object.fromEntries(gates)).toEqual({ refund: true, shop__refund: true, shop__find: false });
});
