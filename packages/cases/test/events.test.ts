import { compileWorkflow, soleWaits } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { testWorkflow } from '../src/index.ts';
import { NO_SETTINGS } from './no-settings.ts';

const wait = (id, more = {}) => ({ id, type: 'event', name: 'paid', key: 42, output: id, ...more });
const sourceOf = (...steps) => JSON.stringify({ name: 'Test', steps });
const paid = (data, more = {}) => ({ name: 'paid', key: '42', data, ...more });
const done = (result) => ({ id: 'done', type: 'end', result });
async function problemsOf(source, ...cases) {
  const named = cases.map((given, index) => ({ name: `case ${index}`, ...given }));
  const report = await testWorkflow({ source, cases: named }, { settings: NO_SETTINGS });
  return report.cases.flatMap(({ name, problems }) => problems.map(({ message }) => `${name}: ${message}`));
}

test('an event comes up front, in time, at the last moment, too late or never', async () => {
  const source = sourceOf(wait('a', { timeout: '3 days', on_timeout: 'late', next: 'done' }), done('$a'), {
    id: 'late',
    type: 'end',
    result: 'late',
  });
  const problems = await problemsOf(
    source,
    { events: [paid(0, { key: 7 }), paid(1)], expect: { output: 1 } },
    { events: [paid(1, { after: '2 days' })], expect: { output: 1 } },
    { events: [paid(1, { after: '3 days' })], expect: { output: 1 } },
    { events: [paid(1, { after: '4 days' })], expect: { output: 'late' } },
    { timeouts: ['a'], expect: { output: 'late' } },
    { expect: { status: 'waiting' } },
    {},
  );
  expect(problems).toEqual([expect.stringMatching(/^case 6: .*waits for the event "paid" with the key "42"/)]);
});

test('steps that wait side by side or in turn, with a key or none, take each event once', async () => {
  const both = { id: 'both', type: 'parallel', branches: [wait('a'), wait('b', { key: undefined })], next: 'c' };
  const source = sourceOf(both, wait('c', { next: 'done' }), done(['$a', '$b', '$c']));
  const cases = [0, 1].map((gap) => ({
    events: [1, 2, 3].map((n) => paid(n, { after: n * gap })),
    expect: { output: [1, 2, 3] },
  }));
  expect(await problemsOf(source, ...cases)).toEqual([]);
});

test.each([null, '', [1], { a: 1 }])('a key that comes out as %j fails the step', async (id) => {
  const source = sourceOf(wait('a', { key: '${{ input.order.id }}' }));
  expect(await problemsOf(source, { input: { order: { id } }, expect: { error: { code: 'bad_event' } } })).toEqual([]);
});

test.each([{ key: null }, { key: '' }, { name: 'a\nb' }])('a step with %j is refused', (more) => {
  expect(compileWorkflow(sourceOf(wait('a', more))).errors).toMatchObject([{ code: 'bad_event' }]);
});

test("a wait's key counts as the run's only one just if no other key can follow under its name", () => {
  const sole = (...steps) => [...soleWaits(compileWorkflow(sourceOf(...steps)).plan)].map(({ id }) => id);
  expect(sole(wait('a', { next: 'b' }), wait('b', { name: 'shipped' }))).toEqual(['a', 'b']);
  expect(sole(wait('a', { next: 'b' }), wait('b', { key: 7 }))).toEqual([]);
  const again = { timeout: 1, on_timeout: 'a' };
  expect(sole(wait('a', { ...again, key: '$input.order' }))).toEqual(['a']);
  expect(sole(wait('a', { ...again, key: '${{ string(now) }}' }))).toEqual([]);
  expect(sole(wait('a', { next: 'b' }), wait('b', { name: '$a' }))).toEqual([]);
});

test.each([
  ['input.order', 1],
  ['refund.id', 1],
  ['refund.data.charge_id', 1],
  ['eu.west', 0],
  ['${{ "refund.id" }}', 0],
])('the key %s gets %i warnings that its $ may be missing', (key, count) => {
  const { warnings } = compileWorkflow(sourceOf(wait('a', { key })));
  expect(warnings.filter(({ code }) => code === 'bad_expression')).toHaveLength(count);
});
