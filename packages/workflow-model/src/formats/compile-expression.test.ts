import { expect, test } from 'vitest';
import { checkSchemas } from '../tools/check-schemas.ts';
import { compileWorkflow } from './compile-workflow.ts';
import { namesInScope, renameInExpressions } from './edit-expressions.ts';
import { inspectWorkflow } from './inspect-workflow.ts';

const object = (properties) => ({ type: 'object', properties });
const outputSchema = object({ total: { type: 'number' }, lines: { type: 'array', items: object({ price: {} }) } });
const tools = [{ name: 'get', inputSchema: {}, outputSchema }];
const catalog = new Map([['shop', { status: 'up', tools }]]);

const graph = (value) => `name: G
inputs: { amount: {} }
nodes:
  - { id: the-order, mcp_server: shop, tool: get }
  - id: pay
    mcp_server: shop
    tool: get
    params:
      x: ${value}
  - { id: later, mcp_server: shop, tool: get }
edges: [{ source: the-order, target: pay }, { source: pay, target: later }]`;

const steps = (value) => `name: S
inputs: { amount: {} }
steps:
  - { id: get, type: mcp, server: shop, tool: get, output: order, next: each }
  - id: each
    type: loop
    over: \${{ order.lines }}
    do:
      - id: set
        type: assign
        set:
          x: ${value}`;

const guide = (value) => `name: G
inputs: { amount: {} }
jobs:
  j:
    steps:
      - { name: order, tool: shop-get }
      - tool: shop-get
        name: pay
        with:
          x: ${value}`;

/** Each finding, with the text of the file from its position on. */
function findings(source, severity = 'errors') {
  const compiled = compileWorkflow(source, { strict: true });
  const checked = compiled.plan
    ? checkSchemas(inspectWorkflow(source).inspection, catalog, { strict: true })
    : compiled;
  return (severity === 'errors' ? checked.errors : compiled.warnings).map(({ code, line, column, hint }) => ({
    code,
    hint,
    at: source.split('\n')[line - 1].slice(column - 1),
  }));
}

test.each([
  [graph('a ${{ 1 + * 2 }}'), 'bad_expression', '* 2', '$${{'],
  [graph('"${{ \\"a\\" + rond(1) }}"'), 'unknown_function', 'rond', '"round"'],
  [graph('${{ input.amuont }}'), 'undeclared_input', 'input.amuont', '"amount"'],
  [graph('${{ params.amount }}'), 'unknown_name', 'params', '"input"'],
  [graph('${{ env.KEY }}'), 'unknown_name', 'env', 'cannot read the environment'],
  [graph('${{ nodes.the_order }}'), 'unknown_node', 'nodes', '"the-order"'],
  [graph('${{ 1 + nodes.later.total }}'), 'not_an_ancestor', 'nodes.later', 'cycle'],
  [graph('${{ nodes[input.amount] }}'), 'bad_reference', 'nodes[', 'nodes.id'],
  [graph('${{ run.startedby }}'), 'unknown_field', 'run.', '"started_by"'],
  [graph('${{ 1 + nodes["the-order"].totl }}'), 'unknown_field', 'nodes[', '"total"'],
  [steps('>-\n            ${{ order.total\n              + ordr.total }}'), 'unset_variable', 'ordr', '"order"'],
  [steps("'${{ ''a'' + order.totl }}'"), 'unknown_field', 'order.totl', '"total"'],
  [steps('${{ order.lines.map(l, l.prise) }}'), 'unknown_field', 'l.prise', '"price"'],
  [steps('${{ order.lines.last().prise }}'), 'unknown_field', 'order.lines', '"price"'],
  [graph('${{ nodes["the-order"].lines.filter(l, true)[0].prise }}'), 'unknown_field', 'nodes[', '"price"'],
  [guide('${{ steps.order.lines.first().prise }}'), 'unknown_field', 'steps.order', '"price"'],
  [steps('${{ item.prise }}'), 'unknown_field', 'item.prise', '"price"'],
  [steps('${{ run.nope }}'), 'unknown_field', 'run.nope', 'workflow_id'],
  [steps('${{ secrets.TOKEN }}'), 'unset_variable', 'secrets', '$$'],
  [steps('a ${{ 1'), 'bad_expression', '${{ 1', '$${{'],
  [guide('${{ 2 * steps.ordr.total }}'), 'unknown_step', 'steps.ordr', '"order"'],
  [guide('${{ 2 * steps.order.totl }}'), 'unknown_field', 'steps.order', '"total"'],
  [guide('${{ 2 * previous.totl }}'), 'unknown_field', 'previous', '"total"'],
  [guide('${{ 2 * total }}'), 'unknown_name', 'total', 'previous'],
])('mistake %# is reported once, where it is written', (source, code, start, hint) => {
  const found = findings(source);
  expect(found).toMatchObject([{ code, hint: expect.stringContaining(hint) }]);
  expect(found[0].at.slice(0, start.length)).toBe(start);
});

test.each([
  [steps('$order.total * 2'), true],
  [steps('order.total * 0.2'), true],
  [steps('($order.total - 1) / $input.amount'), true],
  [graph('${the-order.total} + 1'), true],
  [graph('${the-order.total * 2}'), true],
  [guide('${input.amount}*2'), true],
  [steps('$order.total/$input.amount-1'), false],
  [steps('SELECT * FROM $order.total'), false],
  [steps('Refund $${{ order.total }}'), true],
  [steps('Refund $$${{ order.total }}'), false],
  [steps('token: $${{ secrets.TOKEN }}'), false],
  [steps('2 + 2'), false],
  [steps('${{ order.total * 2 }}'), false],
])('text %# gets a hint only if it looks like arithmetic', (source, isHinted) => {
  expect(findings(source, 'warnings').map(({ code }) => code)).toEqual(isHinted ? ['arithmetic_as_text'] : []);
});

test.each([graph, steps, guide])('a plan asks for the facts of its run only if it reads them (%#)', (format) => {
  expect(compileWorkflow(format('${{ run.id }}')).plan.readsRun).toBe(true);
  expect(compileWorkflow(format('${{ now }}')).plan.readsRun).toBeUndefined();
});

test('an editor is told the names in scope', () => {
  const names = (source, node) =>
    Object.fromEntries(namesInScope(compileWorkflow(source).plan, node).map(({ name, fields }) => [name, fields]));
  expect(names(graph('1'), 'later')).toMatchObject({ input: ['amount'], nodes: ['the-order', 'pay'] });
  expect(Object.keys(names(steps('1')))).toEqual(['input', 'now', 'run', 'order', 'item', 'index', 'x']);
  expect(names(guide('1')).steps).toEqual(expect.arrayContaining(['order', 'pay']));
});

test('renaming a node changes its reads, and nothing that only looks like one', () => {
  const text = 'nodes.a ${{ nodes.a.x + nodes["a"].x + nodes.?a.orValue(1) + nodes.ab + "nodes.a" }} $${{ nodes.a }}';
  expect(renameInExpressions(text, 'nodes', 'a', 'b-c')).toBe(
    'nodes.a ${{ nodes["b-c"].x + nodes["b-c"].x + nodes[?"b-c"].orValue(1) + nodes.ab + "nodes.a" }} $${{ nodes.a }}',
  );
});
