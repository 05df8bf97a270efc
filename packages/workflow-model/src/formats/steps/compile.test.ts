import { Ajv } from 'ajv';
import * as fc from 'fast-check';
import { assert, describe, expect, test } from 'vitest';
import { listBlocks } from '../../plan/walk.ts';
import { compileWorkflow } from '../compile-workflow.ts';
import { stepsJsonSchema } from './schema.ts';

const EVERY_TYPE = `id: tour
name: A tour
timeout: 1h
inputs: {n: {type: integer, default: 1}}
mcp_servers: {desk: {url: "https://desk.test/mcp", headers: {Authorization: "Bearer \${TOKEN}"}}}
steps:
  - {id: begin, type: start, next: prepare}
  - {id: prepare, type: assign, set: {list: [1, $input.n], at: $now}, next: choose}
  - id: choose
    type: router
    routes: [{when: {any: [{field: input.n, op: gt, value: 1}, {not: {field: at, op: matches, value: "^2"}}]}, then: fan}]
    default: poll
  - id: poll
    type: loop
    while: {field: iteration, op: lt, value: 3}
    on_exhausted: finish
    do: [{id: nap, type: sleep, duration: 5s}, {id: ask, type: halt, output: reply, timeout: 1d, on_timeout: finish}]
    next: fan
  - id: fan
    type: loop
    over: $list
    do:
      - id: both
        type: parallel
        wait: any
        branches:
          - {id: review, type: approval, prompt: "Pay $item?", approvers: [finance]}
          - {id: pay, type: call, service: Bank, method: pay, input: {n: $item}, retries: 2, on_error: finish}
    next: lookup
  - {id: lookup, type: mcp, server: desk, tool: find, output: {key: found, schema: {type: array}}, next: shape}
  - {id: shape, type: transform, input: found, expression: {pluck: id, first: 2}, output: ids, next: search}
  - {id: search, type: file_search, query: x, files: ["*.md"], next: child}
  - {id: child, type: workflow, workflow_id: other, input: {ids: $ids}, next: finish}
  - {id: finish, type: end}`;

const withServer = (server: string) =>
  compileWorkflow(`name: x\nmcp_servers: {s: ${server}}\nsteps: [{id: a, type: end}]`);

test('every step is exactly one block that the history shows, in a plan that is plain data', () => {
  const { plan, errors, warnings } = compileWorkflow(EVERY_TYPE, { strict: true });
  expect([...errors, ...warnings]).toEqual([]);
  assert(plan);
  const written = [...EVERY_TYPE.matchAll(/[-{] ?id: (\w+)/g)].map(([, id]) => id);
  expect(listBlocks(plan.root).flatMap(({ step }) => step ?? [])).toEqual(written);
  expect(JSON.parse(JSON.stringify(plan))).toStrictEqual(plan);
  expect(plan).toMatchObject({ format: 'steps', id: 'tour', timeoutMs: 3_600_000, env: [] });
});

test('a file as people type it compiles like a clean one', () => {
  const withoutPlaces = (steps: string) => {
    const { plan, warnings } = compileWorkflow(`name: x\nsteps: ${steps}`, { strict: true });
    expect([plan === null, warnings]).toEqual([false, []]);
    return JSON.stringify(plan, (key, value) => (key === 'position' || key === 'sites' ? undefined : value));
  };
  const typed = `[{id: 1.10, type: Router, routes: {when: {field: $input.a, op: IN, value: 3}, then: 2}, default: 1.10},
    {id: 2, type: LOOP, over: $input.b, max: "5", next: , do: {id: c, type: call, service: s, method: m, input: , repeatable: yes}}]`;
  const clean = `[{id: "1.10", type: router, routes: [{when: {field: input.a, op: in, value: [3]}, then: "2"}], default: "1.10"},
    {id: "2", type: loop, over: $input.b, max: 5, do: [{id: c, type: call, service: s, method: m, repeatable: true}]}]`;
  expect(withoutPlaces(typed)).toBe(withoutPlaces(clean));
});

describe("a file's own servers", () => {
  // biome-ignore format: one case a line
  test.each([
    ['{url: "https://h/${P}", headers: {A: "a ${env:T} $${x}"}}', { url: ['https://h/', { env: 'P' }], headers: [['A', ['a ', { env: 'T' }, ' ${x}']]] }],
    [`{command: "node 'my server.js' --db=\${DB}"}`, { command: ['node'], args: [['my server.js'], ['--db=', { env: 'DB' }]] }],
    ['{command: /my tools/serve, args: [1], env: {A: b}}', { command: ['/my tools/serve'], args: [['1']], env: [['A', ['b']]] }],
    ['{command: [node, a b]}', { command: ['node'], args: [['a b']] }],
  ])('may be %s', (server, compiled) => {
    expect(withServer(server)).toMatchObject({ warnings: [], plan: { env: [], servers: [{ name: 's', ...compiled }] } });
  });

  test.each(['{}', '{url: "https://h", command: c}', '{url: h}', '{url: "https://${A:-b}"}'])(
    'may not be %s',
    (server) => {
      expect(withServer(server).errors).toMatchObject([{ line: 2 }]);
    },
  );

  test.each([
    '{url: "https://h", headers: {Authorization: Bearer hunter2}}',
    '{url: "https://h", headers: {X-Api-Key: hunter2}}',
    '{url: "https://me:hunter2@h"}',
    '{command: c, env: {DB_PASSWORD: hunter2}}',
  ])('get a warning for the credential in %s, which does not repeat it', (server) => {
    const { warnings } = withServer(server);
    expect(warnings).toMatchObject([{ code: 'literal_secret' }]);
    expect(JSON.stringify(warnings)).not.toContain('hunter2');
  });

  test('take no oauth, and are told so', () => {
    const { warnings, plan } = withServer('{url: "https://h", oauth: true}');
    expect(warnings).toMatchObject([{ code: 'unknown_key', message: expect.stringContaining('oauth') }]);
    expect(JSON.stringify(plan)).not.toContain('oauth');
  });
});

test('steps inside loops and branches count against the limit', () => {
  const source = 'name: x\nsteps: [{id: a, type: parallel, branches: [{id: b, type: start}, {id: c, type: start}]}]';
  expect(compileWorkflow(source, { limits: { nodes: 3 } }).errors).toEqual([]);
  expect(compileWorkflow(source, { limits: { nodes: 2 } }).errors).toMatchObject([
    { path: 'steps[0].branches[1]', message: expect.stringContaining('limits.document_nodes') },
  ]);
});

test('a chain of 10,000 steps compiles, and its one doubtful variable is found', () => {
  const steps = Array.from({ length: 10_000 }, (_, index) => ({
    id: `s${index}`,
    type: 'assign',
    set: { [`v${index}`]: `$v${index === 0 ? 9999 : index - 1}` },
    next: `s${(index + 1) % 10_000}`,
  }));
  const { errors, warnings } = compileWorkflow(JSON.stringify({ name: 'x', steps }));
  expect([...errors, ...warnings]).toMatchObject([{ code: 'maybe_unset', path: 'steps[0].set.v0' }]);
});

test("the editors' schema takes every type of step, and finds a slip at any depth", () => {
  const fits = new Ajv({ strict: false }).compile(stepsJsonSchema());
  expect(fits(compileWorkflow(EVERY_TYPE).definition)).toBe(true);
  expect(fits(compileWorkflow(EVERY_TYPE.replace('method: pay', 'methd: pay')).definition)).toBe(false);
  expect(fits(compileWorkflow(EVERY_TYPE.replace('op: matches', 'op: like')).definition)).toBe(false);
});

describe('gives a plan or errors, and never an exception', () => {
  const json = JSON.stringify(compileWorkflow(EVERY_TYPE).definition);

  function expectAnAnswer(source: string): void {
    const { plan, errors, warnings } = compileWorkflow(source, {
      catalog: new Map([['Bank', { status: 'unchecked' }]]),
    });
    expect(plan === null).toBe(errors.length > 0);
    for (const { line, column } of [...errors, ...warnings]) expect(Math.min(line, column)).toBeGreaterThan(0);
  }

  test('for a document with pieces cut out and put in', async () => {
    const piece = fc.constantFrom('', ...'{}[]:,"\n$.#\0'.split(''), 'null', '${', '__proto__', 'constructor');
    const edits = fc.array(fc.tuple(fc.nat(EVERY_TYPE.length), fc.nat(8), piece), { maxLength: 3 });
    const property = fc.property(edits, (changes) => {
      expectAnAnswer(
        changes.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), EVERY_TYPE),
      );
    });
    await fc.assert(property, { seed: 7, numRuns: 500 });
  });

  test('for any value in the place of any other', async () => {
    const words = fc.constantFrom('finish', 'pay', 'loop', '$list', '__FINISHED__', '__proto__', null, [], {}, [[]]);
    let places = 0;
    JSON.parse(json, () => places++);
    const property = fc.property(fc.nat(places - 1), fc.oneof(fc.jsonValue(), words), (place, other) => {
      let seen = 0;
      expectAnAnswer(JSON.stringify(JSON.parse(json, (_, value) => (seen++ === place ? other : value))));
    });
    await fc.assert(property, { seed: 8, numRuns: 500 });
  });
});
