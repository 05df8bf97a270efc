import { expect, test } from 'vitest';
import { mergeTexts } from './merge.ts';

const graph = (...nodes: object[]) => JSON.stringify({ name: 'x', nodes }, null, 2);
const [a, b, c] = [{ id: 'a', tool: 'one' }, { id: 'b' }, { id: 'c' }];

test('two people who each add a node, and move or change another, keep all of it', () => {
  const mine = graph({ ...a, position: { x: 1, y: 1 } }, b);
  const theirs = graph({ ...a, tool: 'two', position: { x: 2, y: 2 } }, c);
  expect(JSON.parse(mergeTexts(mine, graph(a), theirs)!).nodes).toEqual([
    { id: 'a', tool: 'two', position: { x: 1, y: 1 } },
    c,
    b,
  ]);
});

test.each([
  ['one field changed two ways', graph({ ...a, tool: 'two' }), graph({ ...a, tool: 'three' })],
  ['a node changed and deleted', graph({ ...a, tool: 'two' }), graph()],
  ['two new nodes with one id', graph(a, { ...b, tool: 'two' }), graph(a, { ...b, retries: 1 })],
  ['a new comment that would be dropped', graph(a, b).replace('"b"', '"b" // why'), graph(a, c)],
  ['a text that cannot be read', graph(a, b).replace('"b"', 'b'), graph(a, c)],
])('there is no merge of %s', (_, mine, theirs) => {
  expect(mergeTexts(mine, graph(a), theirs)).toBeNull();
});
