import { inspectWorkflow } from '@belay/workflow-model/lock';
import { expect, test } from 'vitest';
import { offersInSource } from './in-source.ts';

const line = { type: 'object', properties: { price: { type: 'number' } } };
const outputSchema = { properties: { total: { type: 'number' }, lines: { type: 'array', items: line } } };
const catalog = new Map([['shop', { status: 'up', tools: [{ name: 'get', inputSchema: {}, outputSchema }] }]]);

const get = '{ id: get, type: mcp, server: shop, tool: get, output: order, next: use }';
const steps = (rest) => `name: S\ninputs: { who: { type: string } }\nsteps:\n  - ${get}\n  - id: use\n    ${rest}\n`;
const result = (text) => steps(`type: end\n    result: ${text}`);
const when = (text) => steps(`type: router\n    routes:\n      - then: get\n        when: ${text}`);
const loop = (text) =>
  steps(`type: loop\n    over: $order.lines\n    as: row\n    do: [{ id: e, type: end, result: ${text} }]`);
const node = (id, params = {}) => ({ id, mcp_server: 'shop', tool: 'get', params });
const graph = (text) =>
  JSON.stringify({
    name: 'G',
    nodes: [node('a-b'), node('c', { text }), node('d')],
    edges: [{ source: 'a-b', target: 'c' }],
  });
const guide = (text, more = '') => `name: G
jobs:
  go:
    steps:
      - { name: The order, tool: shop-get }
      - { name: Pay, tool: shop-get, with: { a: "${text}" }${more} }
      - { name: Later, tool: shop-get }
`;
const hook = (rest) => `${result('1')}triggers:\n  - webhook:\n      secret: \${HOOK}\n      ${rest}\n`;

// The caret is at the ‸.
test.each([
  [result('"${{ order.‸ }}"'), ['total', 'lines']],
  [result('${{ input.‸'), ['who']],
  [result('>-\n      ${{ 1 +\n      order.lines[0].‸ }}'), ['price']],
  [result('"${{ order.lines.filter(a, a.price > 1).map(b, b.‸) }}"'), ['price']],
  [result('"${{ order.lines.map(each, 1) + eac‸ }}"'), []],
  [result('"${{ rou‸ }}"'), ['round(']],
  [result('"${{ order.lines.fil‸ }}"'), ['filter(']],
  [result('"${{ order‸ }}"'), []],
  [result('"${{ \\"ord‸ }}"'), []],
  [result('"${{ 1.‸ }}"'), []],
  [result('"$${{ ord‸ }}"'), []],
  [result('"${{ 1 }} ord‸"'), []],
  [result('1 # ${{ ord‸'), []],
  [result('{ when: ord‸ }'), []],
  [when('1 < order.tot‸'), ['total']],
  [when('{ any: ["order.tot‸"] }'), ['total']],
  [when('{ field: ord‸, op: exists }'), []],
  [loop('"${{ row.‸ }}"'), ['price']],
  [graph('${{ nodes.‸ }}'), ["['a-b']"]],
  [graph('${{ nodes["a-b"].‸ }}'), ['total', 'lines']],
  [guide('${{ steps.‸ }}'), ["['the-order']"]],
  [guide('${{ previous.‸ }}'), ['total', 'lines']],
  [guide('${{ item.‸ }}', ', loop: { over: "${steps.the-order.lines}" }'), ['price']],
  [
    guide('${{ steps.‸ }}').replace(
      '  go:',
      '  one: { steps: [{ name: Look, tool: shop-get }] }\n  go:\n    needs: [one]',
    ),
    ['look', "['the-order']"],
  ],
  [
    guide('${{ previous.‸ }}').replace('  go:', '  one: { steps: [{ name: Look, tool: shop-get }] }\n  go:'),
    ['total', 'lines'],
  ],
  [guide('${{ steps.‸ }}', ', loop: { over: [1] }'), ["['the-order']"]],
  [guide('${{ previous[0].‸ }}').replace('shop-get }', 'shop-get, loop: { over: [1] } }'), ['total', 'lines']],
  [hook('if: bod‸'), ['body']],
  [hook('input: { who: "${{ ord‸ }}" }'), []],
])('case %#: the offers at the caret are right', (marked, inserts) => {
  const source = marked.replace('‸', '');
  const { plan } = inspectWorkflow(source).inspection;
  const offers = offersInSource(source, marked.indexOf('‸'), { plan, catalog, seen: () => undefined });
  expect(
    offers.map(({ insert }) => insert),
    marked,
  ).toEqual(inserts);
});
