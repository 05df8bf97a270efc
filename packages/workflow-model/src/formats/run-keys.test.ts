import { expect, test } from 'vitest';
import { compileWorkflow } from './compile-workflow.ts';
import { evaluateRunKeys, runKeysForChat } from './run-keys.ts';

const FORMATS = {
  steps: { steps: [{ id: 'a', type: 'end' }] },
  graph: { nodes: [{ id: 'a', mcp_server: 's', tool: 't' }] },
  guide: { jobs: { j: { steps: [{ tool: 't' }] } } },
};
const compile = (top, format = 'steps', options = {}) =>
  compileWorkflow(JSON.stringify({ name: 'W', ...top, ...FORMATS[format] }, null, 1), options);
const evaluate = (top, input) => evaluateRunKeys(compile(top).plan, input);
const ORDER = '${{ input.order }}';

test.each(Object.keys(FORMATS))('the %s format takes all three keys', (format) => {
  const { plan, warnings } = compile(
    { labels: { order: ORDER, n: 1 }, idempotency_key: ORDER, concurrency: {} },
    format,
  );
  expect(warnings.filter(({ path }) => /labels|idempotency|concurrency/.test(path))).toEqual([]);
  expect(evaluateRunKeys(plan, { order: 42 })).toEqual({
    labels: { order: '42', n: '1' },
    idempotencyKey: '42',
    concurrency: { key: null, limit: 1 },
  });
});

test.each([
  [{ idempotency_key: '${{ order }}' }, 'idempotency_key', /unknown name/],
  [{ idempotency_key: '$input.order' }, 'idempotency_key', /plain text/],
  [{ idempotency_key: 'input.order' }, 'idempotency_key', /plain text/],
  [{ concurrency: { key: '${params.a}' } }, 'concurrency.key', /plain text/],
  [{ concurrency: { key: '${{ 1 + }}' } }, 'concurrency.key', /expression/],
  [{ concurrency: { limit: 0 } }, 'concurrency.limit', /1/],
  [{ concurrency: { limt: 2 } }, 'concurrency.limt', /limt/],
  [{ concurrency: { keys: ORDER } }, 'concurrency.keys', /keys/],
  [{ concurrency: 2 }, 'concurrency', /mapping/],
  [{ labels: { 'a:b': 'x' } }, 'labels', /cannot name a label/],
  [{ labels: { a: 'x'.repeat(257) } }, 'labels.a', /256/],
  [{ idempotency_key: ORDER, triggers: [{ cron: '* * * * *' }] }, 'triggers', /idempotency_key/],
])('%j is an error with a position', (top, path, message) => {
  expect(compile(top).errors).toMatchObject([
    { path: expect.stringContaining(path), line: expect.any(Number), message: expect.stringMatching(message) },
  ]);
});

test.each(['concurrency', 'idempotency_key'])('%s on a call is still refused', (key) => {
  const { errors } = compileWorkflow(JSON.stringify({ name: 'W', nodes: [{ ...FORMATS.graph.nodes[0], [key]: 1 }] }));
  expect(errors).toMatchObject([{ hint: expect.stringContaining('top of a workflow') }]);
});

test.each([[null], [''], [' '], [[1]], [{}], [undefined]])('%j makes no key, even inside a longer text', (order) => {
  const input = order === undefined ? {} : { order };
  for (const key of [ORDER, `order-${ORDER}`]) {
    expect(() => evaluate({ idempotency_key: key }, input)).toThrow(/"idempotency_key" failed/);
    expect(() => evaluate({ concurrency: { key } }, input)).toThrow(/"concurrency.key" failed/);
  }
});

test('a label with no value is left out, and one that does not fit is refused, never changed', () => {
  const top = { inputs: { order: { required: false } }, labels: { order: ORDER } };
  expect(evaluate(top, {}).labels).toEqual({});
  expect(evaluate(top, { order: 'x'.repeat(256) }).labels.order).toBe('x'.repeat(256));
  expect(() => evaluate(top, { order: 'x'.repeat(257) })).toThrow('"order" is longer than 256 characters');
  for (const order of ['\0', '\ud800']) expect(() => evaluate(top, { order })).toThrow('NUL or a lone surrogate');
});

test('what version 0.1 saved keeps ignoring these keys', () => {
  const { plan } = compile({ labels: ['a'], concurrency: 3 }, 'graph', { isSaved: true, predatesExpressions: true });
  expect(plan).not.toHaveProperty('keys');
});

test("a chat keeps its guide's queue, and the labels that need no input", () => {
  const { plan } = compile({ labels: { order: ORDER, team: 'a' }, concurrency: {} }, 'guide');
  expect(runKeysForChat(plan).keys).toMatchObject({ labels: [['team', 'a']], concurrency: { limit: 1 } });
});

test.each(Object.keys(FORMATS))('the %s format takes a budget, and refuses one that would limit nothing', (format) => {
  const { plan, warnings } = compile({ budget: { cost: 2.5, tokens: 9 } }, format);
  expect([plan.budget, warnings]).toMatchObject([{ cost: 2.5, tokens: 9 }, []]);
  expect(runKeysForChat(plan).budget).toEqual(plan.budget);
  for (const budget of [{}, 5, { cost: 0 }, { cost: '$2' }, { tokens: 1.5 }, { cost: 1, token: 5 }])
    expect(compile({ budget }, format)).toMatchObject({
      plan: null,
      errors: [{ path: expect.stringMatching(/budget/) }],
    });
});
