import { assert, describe, expect, test } from 'vitest';
import { type Inspection, inspectWorkflow } from '../formats/inspect-workflow.ts';
import type { CatalogServer, CatalogTool } from '../tools/catalog.ts';
import type { Json } from '../values/json.ts';
import { buildLock, listServers } from './build-lock.ts';
import { checkLocked } from './check-locked.ts';
import { compareLock } from './compare-lock.ts';
import type { KnownServers } from './known-servers.ts';
import { formatLock, lockJsonSchema, readLock } from './lock-file.ts';

const [text, number] = [{ type: 'string' }, { type: 'number' }];
const object = (properties: Json, required: string[] = []) => ({ type: 'object', properties, required });
const lines = { type: 'array', items: { $ref: '#/$defs/line' } };
const output = (fields: object) => ({
  ...object({ lines, ...fields }, ['total']),
  $defs: { line: object({ sku: text }) },
});
const order: CatalogTool = {
  name: 'order',
  description: 'Finds an order.',
  inputSchema: object({ id: text }, ['id']),
  outputSchema: output({ total: number }),
  annotations: { readOnlyHint: true },
};
const pay: CatalogTool = {
  name: 'pay',
  inputSchema: {
    allOf: [object({ amount: number, note: text, key: text, via: { $ref: '#/$defs/via' } }, ['amount', 'key'])],
    $defs: { via: object({ kind: { $ref: '#/$defs/kind' }, to: text }), kind: { enum: ['card', 'cash'] } },
  },
};
const known: KnownServers = {
  servers: ['shop', 'mail'],
  services: new Map([
    ['Billing', { server: 'shop' }],
    ['Stock', {}],
  ]),
  isConfigured: (server) => ['shop', 'mail'].includes(server),
  suppliedArguments: (_, tool) => (tool === 'pay' ? ['key'] : []),
};
const shop = (...tools: CatalogTool[]) => new Map<string, CatalogServer>([['shop', { status: 'up', tools }]]);

function inspect(source: string): Inspection {
  const { inspection, errors } = inspectWorkflow(source, { file: 'f' });
  expect(errors).toEqual([]);
  assert(inspection);
  return inspection;
}

const graph = (params: string, tool = 'pay') => `name: graph
nodes:
  - {id: find, mcp_server: shop, tool: order, params: {id: "\${params.id}"}}
  - {id: settle, mcp_server: shop, tool: ${tool}, params: {${params}}}
edges: [{source: find, target: settle}]`;

const steps = (reference: string, item = 'sku') => `name: steps
steps:
  - {id: find, type: mcp, server: shop, tool: order, arguments: {id: A1}, output: found, next: each}
  - id: each
    type: loop
    over: $found.lines
    do:
      - id: settle
        type: call
        service: Billing
        method: pay
        input:
          amount: 1
          note: |
            Line $item.${item}
            of $found.${reference}.`;

const guide = (reference: string) => `name: guide
jobs:
  main:
    steps:
      - {name: Find it, tool: shop-order, with: {id: A1}}
      - {name: Ask, action: confirm}
      - {name: Settle, tool: shop-pay, with: {amount: 1, note: "Of \${${reference}}"}}`;

const ALL = [graph('amount: "${find.total}"'), steps('total'), guide('previous.total')].map(inspect);
const lock = buildLock(
  ALL.map(({ plan }) => plan),
  shop(order, pay, { name: 'unused', inputSchema: {} }),
  known,
);
const check = (source: string, strict?: boolean) => checkLocked(inspect(source), lock, known, strict);

describe('a lock', () => {
  test('holds the tools in use, in the same text whatever their order, and reads back', () => {
    const turned = { ...order, inputSchema: Object.fromEntries(Object.entries(order.inputSchema).toReversed()) };
    const again = buildLock(ALL.map(({ plan }) => plan).toReversed(), shop(pay, turned), known);
    expect(Object.keys(lock.servers.shop.tools)).toEqual(['order', 'pay']);
    expect(formatLock(again)).toBe(formatLock(lock));
    expect(formatLock(readLock(`\ufeff// ours\r\n${formatLock(lock)}`).lock)).toBe(formatLock(lock));
  });

  test.each([
    ['{"lock_version": 2, "servers": {}}', 'lock_version'],
    ['{"lock_version": 1, "servers": {"a": {"tools": {"b": {}}}}}', 'inputSchema'],
    ['{\n<<<<<<< HEAD\n', ''],
    ['', 'required'],
  ])('that is %j is refused', (source, word) => {
    expect(readLock(source)).toMatchObject({ lock: null });
    expect(readLock(source).errors[0].message).toContain(word);
  });

  test('has the published schema', async () => {
    await expect(`${JSON.stringify(lockJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../../../../schemas/lock.json');
  });

  test('keeps the part of a server that is down', () => {
    const down = new Map<string, CatalogServer>([['shop', { status: 'down', message: 'refused' }]]);
    expect(buildLock([ALL[2].plan], down, known, lock)).toEqual(lock);
    expect(compareLock(lock, down, ALL, known)).toEqual([]);
  });

  test("has a sub-agent's tools, and finds one that it lacks", () => {
    const team = (tool) => `name: team
agents: {lead: {tools: ["agent:clerk", "workflow:other"]}, clerk: {tools: [shop.${tool}]}}
steps: [{id: s, type: agent, agent_id: lead, prompt: hi}]`;
    expect(Object.keys(buildLock([inspect(team('pay')).plan], shop(order, pay), known).servers.shop.tools)).toEqual([
      'pay',
    ]);
    expect(check(team('pay')).errors).toEqual([]);
    expect(check(team('unused')).errors).toMatchObject([{ path: 'agents.clerk.tools[0]' }]);
  });

  test("has all of a server that an agent is offered, and keeps a workflow's own server apart", async () => {
    const { plan } = inspect(`name: own
mcp_servers: {mine: {url: "http://127.0.0.1:1"}}
agents: {a: {tools: ["mine.*"]}}
steps: [{id: s, type: agent, agent_id: a, prompt: hi}]`);
    const asked: unknown[] = [];
    const live = await listServers([plan, plan], known, async (name, definition) => {
      asked.push([name, definition?.name]);
      return { status: 'up', tools: [order, pay] };
    });
    expect(asked).toEqual([['own/mine', 'mine']]);
    expect(buildLock([plan], live, known).servers).toMatchObject({
      'own/mine': { all_tools: true, tools: { order: {}, pay: {} } },
    });
  });
});

describe('validation against a lock', () => {
  test.each([
    graph('amount: "${find.total}", via: {kind: card, to: "${find.lines[0].sku}"}'),
    steps('lines.2.sku'),
    guide('steps.find_it.lines.length'),
  ])('passes %s', (source) => {
    expect(check(source, true)).toEqual({ errors: [], warnings: [], unchecked: [] });
  });

  test.each([
    [graph('amount: 1, note: "${find.total} ${find.totl}"'), '${find.totl}', 'total'],
    [steps('totl'), '$found.totl', 'total'],
    [steps('total', 'sko'), '$item.sko', 'sku'],
    [guide('steps.find-it.lines[0].skus'), '${steps', 'sku'],
    [guide('previous.totl'), '${previous', 'total'],
  ])('points at the misspelt field in %s', (source, reference, meant) => {
    const before = source.slice(0, source.indexOf(reference)).split('\n');
    const place = { line: before.length, column: before.at(-1).length + 1 };
    expect(check(source, true).errors).toMatchObject([
      { code: 'unknown_field', ...place, hint: `Did you mean "${meant}"?` },
    ]);
  });

  test.each([
    ['amount: ten', 'bad_argument', 'must be a number, but is text'],
    ['amount: "${find.total} euros"', 'bad_argument', 'must be a number'],
    ['amount: 1, via: {kind: gold}', 'bad_argument', '"card","cash"'],
    ['amount: 1, via: {kind: gold, to: "${params.to}"}', 'bad_argument', '"card","cash"'],
    ['amuont: 1', 'missing_argument', '"amount"'],
  ])('refuses the arguments %s', (params, code, words) => {
    expect(check(graph(params))).toMatchObject({
      errors: [{ code, message: expect.stringContaining(words) }],
      warnings: [],
    });
  });

  test.each([graph('amount: "${find.customer}"'), graph('amount: 1, colour: red'), guide('previous.totl')])(
    'only warns of %s, unless it is strict',
    (source) => {
      expect(check(source)).toMatchObject({ errors: [], warnings: [{}] });
      expect(check(source, true).errors).toHaveLength(1);
    },
  );

  test('counts what no schema speaks of, and does not guess at a variable that something else sets', () => {
    const { errors, warnings, unchecked } = check(`name: x
steps:
  - {id: a, type: call, service: Stock, method: count, next: b}
  - {id: b, type: mcp, server: shop, tool: pay, arguments: $input.all, output: paid, next: c}
  - {id: c, type: mcp, server: shop, tool: order, arguments: {id: $paid.id}, output: found, next: d}
  - {id: d, type: assign, set: {found: {totl: 1}}, next: e}
  - {id: e, type: end, result: $found.totl}`);
    expect([...errors, ...warnings]).toEqual([]);
    expect(unchecked.map(({ line }) => line)).toEqual([3, 4, 5, 7]);
  });

  test.each([
    [graph('', 'pya'), 'unknown_tool'],
    [graph('').replace('shop, tool: pay', 'mail, tool: send'), 'not_locked'],
    ['name: x\nagents: {a: {tools: [shop.*]}}\nsteps: [{id: s, type: agent, agent_id: a, prompt: hi}]', 'not_locked'],
    [guide('input.x').replace('shop-pay', 'mail-send'), 'unknown_tool'],
  ])('says to lock again for %s', (source, code) => {
    expect(check(source, true).errors).toMatchObject([{ code, hint: expect.stringContaining('"belay lock"') }]);
  });
});

describe('a comparison with the live tools', () => {
  const FINDERS = ['graph find', 'steps find', 'guide find-it'];
  const READERS = ['graph settle', 'steps settle', 'guide settle'];
  const taking = (properties: Json, required: string[]) => ({ inputSchema: object(properties, required) });

  test.each<[string, Partial<CatalogTool>, string, string[]]>([
    ['a renamed field', { outputSchema: output({ sum: number }) }, '"total" is gone, "sum" is new', READERS],
    ['a field of another type', { outputSchema: output({ total: text }) }, '"total" is now text', READERS],
    ['a field made optional', { outputSchema: { ...order.outputSchema, required: [] } }, 'now optional', READERS],
    [
      "a renamed field of a loop's items",
      { outputSchema: { ...order.outputSchema, $defs: { line: object({ code: text }) } } },
      '"lines.0.sku" is gone',
      ['steps settle'],
    ],
    ['a new field', { outputSchema: output({ total: number, tax: number }) }, '"tax" is new', []],
    ['a new optional argument', taking({ id: text, at: text }, ['id']), '"at" is new and optional', []],
    ['a new required argument', taking({ id: text, at: text }, ['id', 'at']), '"at" is new and required', FINDERS],
    ['an argument of another type', taking({ id: number }, ['id']), '"id" is now a number', FINDERS],
    ['a renamed optional argument', taking({ order_id: text }, []), '"id" is gone', FINDERS],
    ['a lost annotation', { annotations: {} }, 'readOnlyHint is gone', FINDERS],
    ['a gained annotation', { annotations: { readOnlyHint: true, idempotentHint: true } }, 'idempotentHint', []],
    ['another description', { description: 'Cancels it.' }, '"Cancels it."', []],
    ['a removed tool', { name: 'lookup' }, 'no longer has it', FINDERS],
  ])('traces %s', (_, change, words, broken) => {
    const changes = compareLock(lock, shop({ ...order, ...change }, pay), ALL, known);
    expect(changes).toMatchObject([{ server: 'shop', tool: 'order', message: expect.stringContaining(words) }]);
    expect(changes[0].breaks.map(({ workflow, step }) => `${workflow} ${step}`)).toEqual(broken);
  });

  test('finds nothing in the same tools, read back from the file', () => {
    expect(compareLock(readLock(formatLock(lock)).lock, shop(pay, order), ALL, known)).toEqual([]);
  });
});

test("the lock's check follows an expression into a tool's result", () => {
  const workflow = inspect(graph('amount: "${{ round(nodes.find.totl * 2) }}"'));
  expect(checkLocked(workflow, lock, known).errors).toMatchObject([
    { code: 'unknown_field', hint: 'Did you mean "total"?' },
  ]);
});

test('a probe that the lock lacks is called a probe', () => {
  const source =
    'name: g\nnodes:\n  - {id: a, mcp_server: shop, tool: pay, reconcile: {tool: find, happened: result.ok}}';
  const partial = { version: 1, servers: { shop: { tools: { pay: { inputSchema: {} } } } } } as const;
  expect(checkLocked(inspect(source), partial, known).errors).toMatchObject([
    { message: expect.stringMatching(/no tool "find".*its probe/) },
  ]);
});

test("a rule in the settings is checked against its probe's output schema", () => {
  const rule = { tool: 'order', arguments: { id: '1' }, happened: 'result.totl > 0' };
  const services = Object.assign(new Map(), { ruleOf: () => rule, probeNames: () => ['order'] });
  const tools = { pay: { inputSchema: {} }, order: { inputSchema: {}, outputSchema: output({ total: number }) } };
  const workflow = inspect('name: g\nnodes:\n  - {id: a, mcp_server: shop, tool: pay}');
  expect(
    checkLocked(workflow, { version: 1, servers: { shop: { tools } } }, { ...known, services }).errors,
  ).toMatchObject([
    { line: 3, message: expect.stringContaining('in belay.yaml, "result.totl"'), hint: 'Did you mean "total"?' },
  ]);
});
