import { describe, expect, test } from 'vitest';
import { answer, asking, calling, findTools, finish, runGuide, runJob } from './run-guide.ts';

test('arguments take the input, earlier steps and the latest result, and keep their types', () => {
  const run = runJob(
    `
      - { name: Get the order, tool: get, with: { id: "\${input.id}" } }
      - { tool: price }
      - name: Pay
        tool: pay
        with: { sum: "\${previous.sum}", note: "$$5 for \${steps.get-the-order.lines.0} of \${steps.get_the_order.lines.length}" }`,
    { input: { id: 7, job: 'mine' } },
  );
  expect(finish(run, 'get-the-order', { lines: ['tea'] })).toEqual({ id: 7 });
  finish(run, 'price', { sum: 5 });
  expect(finish(run, 'pay', '${input.id}')).toEqual({ sum: 5, note: '$5 for tea of 1' });
  expect(JSON.stringify(run.output)).toBe(
    '{"steps":{"get-the-order":{"lines":["tea"]},"price":{"sum":5},"pay":"${input.id}"},"result":"${input.id}"}',
  );
});

test('a field that a result lacks fails the step, and names the fields that exist', () => {
  const run = runJob(` [{ tool: a }, { tool: b, with: { x: "\${steps.a.totl}" } }]`);
  finish(run, 'a', { total: 1 });
  expect(run.error).toMatchObject({ step: 'b', code: 'missing_field', message: expect.stringContaining('total') });
});

test('an optional input that is left out leaves its argument out', () => {
  const run = runGuide(`
inputs: { rows: { required: false } }
jobs: { j: { steps: [{ tool: load, with: { file: a, rows: "\${input.rows}" } }] } }`);
  expect(finish(run, 'load')).toEqual({ file: 'a' });
});

describe('a check', () => {
  const RESULT = { status: 'done', count: 0, ok: true, rows: [{ id: -1.5 }], none: null, order: 'own' };
  const verdictOf = (check: string) => {
    const run = runJob(` [{ name: Get it, tool: get, validation: { check: ${JSON.stringify(check)} } }]`, {
      input: { limit: 3, order: 'input', big: '9007199254740993', at: '2026-12-01T08:00:00-05:00' },
    });
    finish(run, 'get-it', RESULT);
    return { completed: true, failed: false, waiting: 'judged' }[run.status];
  };

  test.each([
    ["status == 'done'", true],
    ['status != "done"', false],
    ['count < limit && ok', true],
    ['count > limit or not ok', false],
    ["not status == 'new'", true],
    ['!count', true],
    ['none', false],
    ["order == 'own' and input.order == 'input'", true],
    ['rows.0.id == -1.5 and rows[0].id < 0', true],
    ['${steps.get-it.rows.length} >= 1', true],
    ['previous.error == null', true],
    ['big == 9007199254740993 and big > 9007199254740992 and big > -9007199254740993', true],
    ["at > '2026-12-01T10:00:00Z'", true],
    ['ok || unheard_of', true],
    ['none && none.deep', false],
    ['All required parameters present and valid', 'judged'],
    ['valid', 'judged'],
    ['not empty', 'judged'],
    ['ok and reviewed', 'judged'],
    ['status == done', 'judged'],
    ['error == null', 'judged'],
    ['!previous.eror', 'judged'],
    ['input.unheard_of != 1', 'judged'],
    ['"it looks fine"', 'judged'],
    ['1', 'judged'],
    ['0 < count < 5', 'judged'],
    ['count + 1 > 0', 'judged'],
    ['isValid(status)', 'judged'],
    ['constructor', 'judged'],
  ])('%s gives %s', (check, expected) => expect(verdictOf(check)).toBe(expected));
});

describe('on_fail', () => {
  const afterFailure = (onFail: string) => {
    const run = runJob(`
      - { tool: a }
      - { tool: b, validation: { check: ok, on_fail: ${onFail} } }
      - { action: present }`);
    finish(run, 'a', 'first');
    finish(run, 'b', { ok: false });
    return run;
  };

  test('error fails the run', () => {
    expect(afterFailure('error').error).toEqual({
      code: 'check_failed',
      step: 'b',
      message: 'The check of "b" failed: ok',
    });
  });

  test('warn logs and keeps the result', () => {
    const run = afterFailure('warn');
    expect(run.recorded('step_warned')).toMatchObject([{ id: 'b:check', message: 'The check of "b" failed: ok' }]);
    expect(run.output).toMatchObject({ steps: { b: { ok: false } }, result: { ok: false } });
  });

  test('skip drops the result', () => {
    expect(afterFailure('skip').output).toEqual({ steps: { a: 'first', present: 'first' }, result: 'first' });
  });

  test('skip in a loop drops one round', () => {
    const run = runJob(` [{ tool: a, loop: { over: [1, 2] }, validation: { check: n == item, on_fail: skip } }]`);
    finish(run, 'a', { n: 0 });
    finish(run, 'a', { n: 2 });
    expect(run.output).toMatchObject({ result: [{ n: 2 }] });
  });
});

describe('jobs', () => {
  const GUIDE = `
jobs:
  ship: { needs: [test, build], steps: [{ tool: ship, with: { file: "\${steps.build.file}" } }] }
  test: { needs: build, if: "input.careful", steps: [{ tool: test }] }
  build: { steps: [{ tool: build }] }
  other: { steps: [{ tool: other }] }`;

  test('run after their needs, each once, and no other job is touched', () => {
    const run = runGuide(GUIDE, { job: 'ship', input: { careful: true } });
    expect(run.sent[0].arguments).toEqual({ names: ['build', 'test', 'ship'] });
    finish(run, 'build', { file: 'x' });
    finish(run, 'test');
    expect(finish(run, 'ship', 'sent')).toEqual({ file: 'x' });
    expect(run.output).toEqual({ steps: { build: { file: 'x' }, test: null, ship: 'sent' }, result: 'sent' });
  });

  test('are left out when their condition does not hold', () => {
    const run = runGuide(GUIDE, { job: 'ship', input: { careful: false } });
    finish(run, 'build', { file: 'x' });
    expect(calling(run)).toEqual(['ship']);
  });

  test('ask about a condition that nothing defines', () => {
    const run = runGuide(GUIDE, { job: 'test' });
    finish(run, 'build');
    answer(run, 'test:if', true);
    expect(calling(run)).toEqual(['test']);
  });

  test('must be named', () => {
    expect(runGuide(GUIDE).error).toMatchObject({ code: 'invalid_job' });
  });
});

describe('approvals', () => {
  test('in settings gate the start', () => {
    const run = runGuide('settings: { requires_approval: true }\njobs: { j: { steps: [{ tool: a }] } }');
    expect([asking(run), run.sent]).toEqual([['guide:start'], []]);
    answer(run, 'guide:start', { approved: true });
    findTools(run);
    expect(calling(run)).toEqual(['a']);
  });

  test('in tool_guide gate the call, and a dangerous one says so and is not repeated', () => {
    const run = runGuide(`
tool_guide: [{ tool: s-a, requires_approval: true, dangerous: true }]
jobs: { j: { steps: [{ tool: a, repeatable: true }] } }`);
    run.policy = { annotatedSafe: true };
    expect(run.openItems).toMatchObject([{ prompt: expect.stringContaining('dangerous'), data: { dangerous: true } }]);
    answer(run, 'a', { approved: true });
    run.loseWorker();
    expect(run.openItems).toMatchObject([{ kind: 'unknown_outcome', data: { dangerous: true } }]);
  });

  test.each([
    'action: confirm',
    'action: Await-Approval',
    'action: evaluate, requires_approval: true',
    'tool: b, requires_approval: true',
  ])('are never put to the model, and a refusal fails the run: %s', (step) => {
    const run = runJob(` [{ name: Go, ${step} }, { tool: a }]`, { judge: 'model' });
    expect([run.openItems.map(({ kind }) => kind), calling(run)]).toEqual([['approval'], []]);
    run.answer(run.openItems[0].path, { approved: false, comment: 'No.' });
    expect(run.error).toMatchObject({
      code: 'rejected',
      step: expect.stringMatching(/^go/),
      message: expect.stringMatching(/^ada rejected .*: No\.$/),
    });
  });
});
