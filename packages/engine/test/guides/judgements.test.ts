import { describe, expect, test } from 'vitest';
import { answer, asking, calling, finish, runJob } from './run-guide.ts';

test('missing arguments are asked for with their schema and the results so far, and the written ones stay', () => {
  const run = runJob(` [{ tool: a }, { name: Load, description: Pick a file, tool: load, with: { rows: 2 } }]`);
  finish(run, 'a', 'listing');
  expect(run.openItems).toMatchObject([
    { kind: 'input', prompt: expect.stringContaining('Load: Pick a file'), data: { steps: { a: 'listing' } } },
  ]);
  expect(run.openItems[0].schema).toEqual({
    type: 'object',
    properties: { file: { type: 'string' } },
    required: ['file'],
  });
  answer(run, 'load:arguments', { file: 'x', rows: 9 });
  expect(finish(run, 'load')).toEqual({ file: 'x', rows: 2 });
});

test('an argument that names what nothing defines is asked for', () => {
  const run = runJob(` [{ tool: a, with: { to: "Dear \${input.name}", n: 1 } }]`);
  expect(run.openItems[0].schema).toMatchObject({ required: ['to'] });
  answer(run, 'a:arguments', { to: 'Ada' });
  expect(finish(run, 'a')).toEqual({ to: 'Ada', n: 1 });
});

test("a list that nothing defines is asked for, and a round's item is never guessed to be an argument", () => {
  const run = runJob(` [{ tool: load, loop: { over: the relevant files } }, { action: aggregate }]`);
  answer(run, 'load:over', ['a', 'b']);
  for (const file of ['a', 'b']) {
    expect(run.openItems).toMatchObject([{ data: { item: file } }]);
    answer(run, 'load:arguments', { file });
    finish(run, 'load', [file]);
  }
  expect(run.output).toMatchObject({ result: [['a'], ['b']] });
});

test.each(['evaluate', 'suggest', 'parse_error', 'filter', 'filter_and_present', 'aggregate', 'summarise'])(
  'the action %s is a judgement, whose answer is the latest result',
  (action) => {
    const run = runJob(` [{ action: ${action} }, { tool: a, loop: { over: picks }, with: { n: "\${item}" } }]`);
    answer(run, action, { picks: [4] });
    expect(finish(run, 'a')).toEqual({ n: 4 });
  },
);

test('validate and confirm leave the latest result as it was', () => {
  const run = runJob(`
      - { tool: a }
      - { action: validate, validation: { check: n > 1 } }
      - { name: Sane, action: validate, validation: { check: It makes sense } }
      - { action: confirm }
      - { action: present }`);
  finish(run, 'a', { n: 2 });
  answer(run, 'sane', true);
  answer(run, 'confirm', { approved: true });
  expect(run.output).toMatchObject({ steps: { validate: true, confirm: { by: 'ada' } }, result: { n: 2 } });
});

describe('a filter', () => {
  const ROWS = [{ n: 1, tag: 'a' }, { n: 5, tag: 'b' }, { tag: 'b' }];
  test.each([
    ['{ where: n > least }', ROWS, [ROWS[1]]],
    ['{ where: item.n == 1 }', { rows: ROWS, total: 3 }, [ROWS[0]]],
    ['{ where: { tag: b }, from: previous.rows }', { rows: ROWS, more: [] }, ROWS.slice(1)],
    ['{ where: item > 1 }', [[1], [2]].flat(), [2]],
    ['{ where: n > 1 }', [], []],
    ['{ where: { n: 5 } }', ROWS, [ROWS[1]]],
    ['{ where: { tga: b } }', ROWS, 'judged'],
    ['{ where: { tga: b } }', [], []],
    ['{ where: { error: null } }', ROWS, ROWS],
    ['{ where: n > 1 }', { rows: ROWS, more: [] }, 'judged'],
    ['{ where: relevant }', ROWS, 'judged'],
    ['{ where: the cheap ones }', ROWS, 'judged'],
  ])('%s on %j gives %j', (values, result, expected) => {
    const run = runJob(` [{ tool: a }, { action: filter_and_present, with: ${values} }]`, { input: { least: 2 } });
    finish(run, 'a', result);
    if (run.status === 'waiting') answer(run, 'filter_and_present', 'judged');
    expect(run.output).toMatchObject({ result: expected });
  });
});

describe('polling', () => {
  test('waits for its interval, through the loss of a worker, and asks for arguments once', () => {
    const run = runJob(` [{ tool: load, loop: { until: "status == 'done'", interval: 5 seconds } }]`);
    answer(run, 'load:arguments', { file: 'x' });
    finish(run, 'load', { status: 'busy' });
    run.loseWorker();
    run.pass(4999);
    expect(calling(run)).toEqual([]);
    run.pass(1);
    expect(finish(run, 'load', { status: 'done' })).toEqual({ file: 'x' });
    expect(run.output).toMatchObject({ result: { status: 'done' } });
  });

  test('asks after each round about a name that the result lacks, and is capped', () => {
    const run = runJob(` [{ tool: a, loop: { until: all_complete, max: 2 } }]`);
    for (let round = 0; round < 2; round++) {
      finish(run, 'a', {});
      answer(run, 'a:until', false);
      run.pass(1000);
    }
    expect(run.error).toMatchObject({ code: 'loop_limit', step: 'a' });
  });
});

describe('a model as the judge', () => {
  const STEPS = ` [{ tool: load, validation: { check: The data looks right } }]`;

  test('is given the question, the data and the schema', () => {
    const run = runJob(STEPS, { judge: 'model' });
    expect(finish(run, 'load:arguments', { answer: { file: 'x' }, failure: null })).toMatchObject({
      tools: [],
      output_schema: { required: ['file'] },
    });
    expect(finish(run, 'load', { rows: 'garbled' })).toEqual({ file: 'x' });
    const { prompt } = finish(run, 'load:check', { answer: { answer: false }, failure: null });
    expect(prompt).toMatch(/The data looks right[^]*garbled/);
    expect([run.error?.code, asking(run)]).toEqual(['check_failed', []]);
  });

  test('fails the run if it gives no answer', () => {
    const run = runJob(STEPS, { judge: 'model' });
    finish(run, 'load:arguments', { answer: null, failure: { code: 'cap', message: 'Too long.' } });
    expect(run.error).toMatchObject({
      code: 'judgement_failed',
      step: 'load',
      message: expect.stringContaining('Too long.'),
    });
  });
});
