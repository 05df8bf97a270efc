import { expect, test } from 'vitest';
import { input, text, variable } from '../../test/expressions.ts';
import { end, flow, graph, into, set } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

test('later assignments see earlier ones, and the result is what was assigned', () => {
  const run = start(set('greet', { name: input('who'), line: text('Hello ', variable('name')) }), {
    input: { who: 'Ada' },
  });
  expect(run.output).toEqual({ name: 'Ada', line: 'Hello Ada' });
});

test('a result of its own is evaluated after the assignments', () => {
  expect(start(set('a', { x: 1 }, [variable('x')])).output).toEqual([1]);
});

test('a reference that leads nowhere fails the step', () => {
  const run = start(set('a', { x: input('absent') }));
  expect(run.endOf('')).toMatchObject({ status: 'failed', error: { code: 'missing_field', step: 'a' } });
});

test.each(['__proto__', 'constructor', 'propertyIsEnumerable'])(
  '%s is an ordinary name for a variable, node or field',
  (name) => {
    const both = graph('both', [set(name, { [name]: { polluted: true } })]);
    const run = start(
      flow('', [
        set('before', { was: variable(name) }),
        into('all', both),
        end('show', [variable('was'), variable(name), variable('all')]),
      ]),
    );
    expect(JSON.stringify(run.output)).toBe(`[null,{"polluted":true},{"${name}":{"${name}":{"polluted":true}}}]`);
    expect({}).not.toHaveProperty('polluted');
  },
);
