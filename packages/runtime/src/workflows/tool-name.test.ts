import { expect, test } from 'vitest';
import { readToolName, toolNameOf } from './tool-name.ts';

test('a plain id stands in its name, and can be read back', () => {
  expect([toolNameOf('refund-order_2'), readToolName('run_refund-order_2')]).toEqual([
    'run_refund-order_2',
    { id: 'refund-order_2' },
  ]);
});

test('any other id gets a legal name of its own, even one that copies such a name', () => {
  const ids = ['退款', '退货', 'café', 'cafè', 'a.b', 'a b', 'x'.repeat(61), 'x'.repeat(200)];
  const names = [...ids, ...ids.map((id) => toolNameOf(id).slice('run_'.length))].map(toolNameOf);
  expect(new Set(names).size).toBe(2 * ids.length);
  for (const name of names)
    expect([name, readToolName(name)]).toEqual([expect.stringMatching(/^[\w-]{1,64}$/), 'digest']);
});
