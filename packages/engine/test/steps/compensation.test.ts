import { expect, test } from 'vitest';
import { readSnapshot, writeSnapshot } from '../../src/index.ts';
import { ERROR, INTERRUPTED, TIMED_OUT } from '../outcomes.ts';
import { call, ran, retry, reused } from './run-retries.ts';
import { runSteps } from './run-steps.ts';

const undoable = (id, more = '', undo = '') =>
  call(id, `compensate: {method: un${id}, input: {id: $result.id}, ${undo}}, ${more}`);
const TWO = ` [${undoable('a', 'next: b')}, ${undoable('b', 'next: c')}, ${call('c')}]`;
const sent = (world) => world.sent.map(({ path }) => path);
const ending = (world) => [world.status, world.records.at(-1).compensation];
const asked = (world) => world.openItems.map(({ kind, path }) => `${kind} ${path}`);

test('a failed run undoes its calls one at a time, latest first, and keeps its error', () => {
  const world = ran(TWO, { id: 1 }, { id: 2 }, ERROR);
  expect([world.status, world.inFlight]).toEqual(['running', ['b/undo']]);
  world.state = readSnapshot(writeSnapshot(world.state));
  world.finish('b/undo');
  world.finish('a/undo');
  expect(world.sent.slice(3).map((command) => command.arguments)).toEqual([{ id: 2 }, { id: 1 }]);
  expect(world.recorded('step_undone').map(({ path }) => path)).toEqual(['b', 'a']);
  expect([...ending(world), world.error.step]).toEqual(['failed', 'completed', 'c']);
});

test('the history says once why a run is being undone', () => {
  const world = ran(TWO, { id: 1 }, { id: 2 }, ERROR);
  world.finish('b/undo');
  expect(world.recorded('run_status').flatMap(({ undoing }) => undoing?.reason ?? [])).toEqual([
    expect.stringMatching(/^It failed at c: ./),
  ]);
});

test('a run that completes, or has done nothing, undoes nothing', () => {
  expect(ending(ran(TWO, { id: 1 }, { id: 2 }, 3))).toEqual(['completed', undefined]);
  expect(ending(ran(TWO, ERROR))).toEqual(['failed', undefined]);
});

test('an undo sees edited arguments and the variables of its round, and no limit stops it', () => {
  const body = call(
    'a',
    'requires_approval: true, input: {n: 0}, compensate: {method: un, input: {n: $args.n, x: $x}}',
  );
  const steps = ` [{id: all, type: loop, over: [p, q, r], as: x, do: [${body}]}]`;
  const world = runSteps(steps, {}, { limits: { activations: 4 } });
  for (let n = 1; world.openItems.length > 0; n++) {
    world.answer(world.openItems[0].path, { approved: true, arguments: { n } });
    world.finish(world.inFlight[0]);
  }
  while (world.inFlight.length > 0) world.finish(world.inFlight[0]);
  expect(world.sent.at(-1).arguments).toEqual({ n: 1, x: 'p' });
  expect([...ending(world), world.error.code]).toEqual(['failed', 'completed', 'limit_exceeded']);
});

test.each([
  ['retry', 'completed'],
  ['result', 'completed'],
  ['fail', 'failed'],
])('a failed undo is escalated, and the rest go on after the answer %s', (resolution, status) => {
  const world = ran(TWO, { id: 1 }, { id: 2 }, ERROR, ERROR);
  expect([world.status, asked(world), world.inFlight]).toEqual(['waiting', ['escalation b/undo'], []]);
  world.answer('b/undo', { resolution });
  if (resolution === 'retry') world.finish('b/undo');
  world.finish('a/undo');
  expect(ending(world)).toEqual(['failed', status]);
});

test('an expression that fails spares the step, and is escalated with what the call gave', () => {
  const world = ran(TWO, { id: 1 }, { other: 2 }, ERROR);
  expect(world.endOf('b').status).toBe('completed');
  expect(world.openItems).toMatchObject([{ kind: 'escalation', data: { undoes: 'b', result: { other: 2 } } }]);
});

test('a refused undo needs its approval again when it is retried', () => {
  const world = ran(` [${undoable('a', 'next: c', 'requires_approval: true')}, ${call('c')}]`, { id: 1 }, ERROR);
  world.answer('a/undo', { approved: false });
  world.answer('a/undo', { resolution: 'retry' });
  expect([asked(world), world.inFlight]).toEqual([['approval a/undo'], []]);
});

test('a call whose result does not fit its schema is undone', () => {
  const world = ran(` [${undoable('a', 'output: {key: x, schema: {type: array}}')}]`, { id: 1 }, 0);
  expect([sent(world), world.error.code]).toEqual([['a', 'a/undo'], 'invalid_output']);
});

test('a cancel lets a call finish, however long it takes, and undoes it', () => {
  const world = ran(TWO);
  world.cancel();
  world.pass(3_600_000);
  world.cancel();
  world.finish('a', { id: 1 });
  world.finish('a/undo');
  expect(ending(world)).toEqual(['cancelled', 'completed']);
});

test.each([
  [{ resolution: 'result', result: { id: 2 } }, ['b/undo']],
  [{ resolution: 'retry' }, ['a/undo']],
  [{ resolution: 'fail' }, ['a/undo']],
])('an unknown outcome stays open through a cancel, and its call is never made again: %j', (answer, next) => {
  const world = ran(TWO, { id: 1 }, INTERRUPTED);
  world.cancel();
  expect([world.status, asked(world)]).toEqual(['waiting', ['unknown_outcome b']]);
  world.answer('b', answer);
  expect(world.inFlight).toEqual(next);
});

test('a step that failed with an unknown outcome is settled first, and its late result counts', () => {
  const world = ran(` [${undoable('a', 'on_unknown: fail')}]`, TIMED_OUT);
  expect(asked(world)).toEqual(['unknown_outcome a/settle']);
  world.finish('a', { id: 1 }, 't1');
  expect([asked(world), world.sent.at(-1).arguments]).toEqual([[], { id: 1 }]);
});

test('a repeatable call that timed out is repeated under its key, to learn what to undo', () => {
  const world = ran(` [${undoable('a', 'repeatable: true')}]`, TIMED_OUT, { id: 1 }, 0);
  expect(world.sent.slice(1)).toMatchObject([{ origin: { path: 'a' } }, { path: 'a/undo', arguments: { id: 1 } }]);
  expect(ending(world)).toEqual(['failed', 'completed']);
});

test('the losing branch of a quorum is undone if the run fails later', () => {
  const race = `{id: race, type: parallel, wait: any, branches: [${undoable('a')}, ${undoable('b')}], next: c}`;
  const world = runSteps(` [${race}, ${call('c')}]`);
  const [first, second] = world.inFlight;
  world.finish(first, { id: 1 });
  world.endCall('c', ERROR);
  world.finish(second, { id: 2 });
  while (world.inFlight.length > 0) world.finish(world.inFlight[0]);
  expect(sent(world).slice(3)).toEqual([`${second}/undo`, `${first}/undo`]);
});

test('a cancel without compensation undoes nothing, and stops an undoing that has begun', () => {
  const skip = { type: 'cancel_requested', by: 'ada', compensate: false };
  const early = ran(TWO, { id: 1 }, { id: 2 });
  early.post(skip);
  early.pass(10_000);
  expect([sent(early), ending(early)]).toEqual([
    ['a', 'b', 'c'],
    ['cancelled', undefined],
  ]);
  const late = ran(TWO, { id: 1 }, { id: 2 }, ERROR);
  late.post(skip);
  late.finish('b/undo');
  expect([sent(late).at(-1), ending(late)]).toEqual(['b/undo', ['failed', 'failed']]);
});

test('a retry makes an undone call under a new key, and takes over the duty for one that it reuses', () => {
  const first = ran(TWO, { id: 1 }, { id: 2 }, ERROR, ERROR);
  first.answer('b/undo', { resolution: 'fail' });
  first.finish('a/undo');
  const second = retry(first, TWO);
  expect(second.sent).toMatchObject([{ path: 'a', origin: undefined }]);
  second.finish('a', { id: 3 });
  second.endCall('c', ERROR);
  expect([reused(second), second.sent.at(-1).arguments]).toEqual([['b'], { id: 2 }]);
  second.finish('b/undo');
  second.finish('a/undo');
  const third = retry(second, TWO);
  third.finish('a', { id: 4 });
  expect([reused(third), sent(third), asked(third)]).toEqual([[], ['a', 'b'], []]);
});

test('a retry asks before it makes a call whose undo has an unknown outcome, even a repeatable one', () => {
  const steps = ` [${undoable('a', 'repeatable: true, next: c')}, ${call('c')}]`;
  const first = ran(steps, { id: 1 }, ERROR, INTERRUPTED);
  first.answer('a/undo', { resolution: 'fail' });
  expect(asked(retry(first, steps))).toEqual(['unknown_outcome a']);
});

test('a retry asks again what was answered after an undone call', () => {
  const steps = ` [${undoable('a', 'next: ok')}, {id: ok, type: halt, next: c}, ${call('c')}]`;
  const first = ran(steps, { id: 1 });
  first.answer(first.openItems[0].path, {});
  first.endCall('c', ERROR);
  first.finish('a/undo');
  const second = retry(first, steps);
  second.finish('a', { id: 2 });
  expect(second.openItems).toHaveLength(1);
});

test('a retry reuses the result that settling found, if the call was not undone', () => {
  const steps = ` [${undoable('a', 'on_unknown: fail')}]`;
  const first = ran(steps, TIMED_OUT);
  first.answer('a/settle', { resolution: 'result', result: { id: 1 } });
  first.endCall('a/undo', ERROR);
  first.answer('a/undo', { resolution: 'fail' });
  expect(reused(retry(first, steps))).toEqual(['a']);
});

test('an unknown outcome says what its answers mean for undoing', () => {
  expect(ran(TWO, INTERRUPTED).openItems[0].prompt).toContain('"fail" leaves its effect in place');
  expect(ran(TWO, { id: 1 }, ERROR, INTERRUPTED).openItems[0].prompt).toContain('It was to undo a.');
  expect(ran(TWO, { id: 1 }, { id: 2 }, INTERRUPTED).openItems[0].prompt).not.toContain('undo');
});

test('a run that was given up is undone by cancelling its retry', () => {
  const second = retry(ran(TWO, { id: 1 }), TWO);
  second.cancel();
  second.answer('b', { resolution: 'result', result: { id: 2 } });
  second.finish('b/undo');
  second.finish('a/undo');
  expect([sent(second), ending(second)]).toEqual([
    ['b/undo', 'a/undo'],
    ['cancelled', 'completed'],
  ]);
});

test('in quarantine an undo is held, since it may have been made already', () => {
  const world = ran(TWO, { id: 1 });
  world.post({ type: 'quarantined', since: 1 });
  world.endCall('b', ERROR);
  expect([asked(world), world.inFlight]).toEqual([['unknown_outcome a/undo'], []]);
  world.answer('a/undo', { resolution: 'result' });
  expect([sent(world), ending(world)]).toEqual([
    ['a', 'b'],
    ['failed', 'completed'],
  ]);
});

test("an agent's task that completes in spite of a cancel is undone by a task of its own", () => {
  const task = (state) => ({ kind: 'pending', state, afterMs: 1000 });
  const world = ran(
    ' [{id: a, type: a2a, agent: desk, message: Book, compensate: {message: "Cancel ${{ result.id }}"}}]',
    task('one'),
  );
  world.cancel();
  world.post({ type: 'remote_ended', path: 'a', round: 0, outcome: { kind: 'result', value: { id: 'r1' } } });
  expect(world.sent.at(-1)).toMatchObject({ path: 'a/undo', arguments: { message: 'Cancel r1' } });
  world.endCall('a/undo', task('two'));
  world.cancel();
  world.pass(1000);
  expect(world.sent.at(-1)).toMatchObject({ path: 'a/undo', resume: { state: 'two' } });
  world.finish('a/undo');
  expect(ending(world)).toEqual(['cancelled', 'completed']);
});
