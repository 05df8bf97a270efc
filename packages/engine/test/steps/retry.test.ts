import { expect, test } from 'vitest';
import { answer, asking, calling, finish, runJob } from '../guides/run-guide.ts';
import { ERROR } from '../outcomes.ts';
import { start } from '../world.ts';
import { call, lost, ran, retry, reusableFrom, reused, THREE } from './run-retries.ts';
import { runSteps } from './run-steps.ts';

test('a retry reuses what was done, and makes the call that failed under a key of its own', () => {
  const next = retry(ran(THREE, 1, ERROR), THREE);
  expect(reused(next)).toEqual(['a']);
  expect(next.sent).toMatchObject([{ path: 'b', arguments: { x: 1 }, origin: undefined }]);
});

test('a call whose arguments have changed waits for an approval, unless it is repeatable', () => {
  const mended = THREE.replace('{x: $x}', '{y: $x}');
  const next = retry(ran(THREE, 1, 2, ERROR), mended);
  expect(next.openItems).toMatchObject([
    { path: 'b', kind: 'approval', prompt: expect.stringContaining('other arguments') },
  ]);
  next.answer('b', { approved: true });
  expect(next.sent).toMatchObject([{ path: 'b', origin: undefined }]);
  expect(retry(ran(THREE, 1, 2, ERROR), mended, { policy: { annotatedSafe: true } }).inFlight).toEqual(['b']);
});

test('a renamed step does not repeat its effect unasked', () => {
  const next = retry(ran(THREE, 1, ERROR), THREE.replace('id: a', 'id: first'));
  expect(next.sent).toEqual([]);
  expect(next.openItems).toMatchObject([{ path: 'first', prompt: expect.stringContaining('made this call as a') }]);
});

test('an unknown outcome is asked about again, and keeps its key through any number of retries', () => {
  const first = lost(THREE, 1);
  const second = retry(first, THREE);
  expect(second.openItems).toMatchObject([{ path: 'b', kind: 'unknown_outcome' }]);
  second.cancel();
  const third = retry(second, THREE);
  third.answer('b', { resolution: 'retry' });
  third.loseWorker();
  third.cancel();
  const fourth = retry(third, THREE, { from: 'b' });
  for (const { sent } of [third, fourth])
    expect(sent).toMatchObject([{ path: 'b', origin: { run: first.name, path: 'b' } }]);
});

test('naming a step confirms it only for someone who may approve', () => {
  expect(retry(lost(THREE, 1), THREE, { from: 'b', mayConfirm: false }).openItems).toHaveLength(1);
  expect(retry(ran(THREE, 1, 2, 3), THREE, { from: 'b', mayConfirm: false }).openItems).toHaveLength(1);
  expect(retry(ran(THREE, 1, 2, 3), THREE, { from: 'b' }).sent).toMatchObject([{ path: 'b', origin: undefined }]);
});

test('after the named step, a repeatable call is made again under its old key, and any other is reused', () => {
  const first = ran(THREE, 1, 2, 3);
  const unsafe = retry(first, THREE, { from: 'b' });
  unsafe.finish('b');
  expect([unsafe.status, reused(unsafe)]).toEqual(['completed', ['a', 'c']]);
  const safe = retry(first, THREE, { from: 'b', policy: { repeatable: true } });
  safe.finish('b');
  expect(safe.sent.at(-1)).toMatchObject({ path: 'c', origin: { run: first.name } });
});

test('what a retry never got to is still known to the next one', () => {
  const second = retry(ran(THREE, 1, 2, ERROR), THREE, { from: 'a' });
  second.endCall('a', ERROR);
  const third = retry(second, THREE);
  third.answer('a', { approved: true });
  third.finish('a', 1);
  expect([reused(third), third.inFlight]).toEqual([['b'], ['c']]);
});

test('a failure that was handled is reused, so the retry takes the same way', () => {
  const steps = ` [${call('a', 'on_error: b')}, ${call('b')}]`;
  const next = retry(ran(steps, ERROR, ERROR), steps);
  expect([reused(next), next.inFlight]).toEqual([['a'], ['b']]);
});

test('every node that failed beside the first is made again', () => {
  const steps = ` [{id: p, type: parallel, branches: [${call('a')}, ${call('b')}, ${call('c')}]}]`;
  expect(retry(ran(steps, ERROR, 2, ERROR), steps).inFlight).toEqual(['p/a', 'p/c']);
});

test('a result that did not fit is reused once the schema is mended, and is not fetched again unasked', () => {
  const steps = (type) => ` [${call('a', `output: {key: x, schema: {type: ${type}}}`)}]`;
  expect(retry(ran(steps('string'), 1), steps('number')).output).toEqual({ x: 1 });
  expect(retry(ran(steps('string'), 1), steps('string')).openItems).toHaveLength(1);
});

test('an answer is reused for the same question, a sleep is skipped, and a refusal is asked again', () => {
  const steps = (prompt) =>
    ` [{id: ok, type: approval, prompt: ${prompt}, next: nap}, {id: nap, type: sleep, duration: 60, next: a}, ${call('a')}]`;
  const approved = runSteps(steps('Pay'));
  approved.answer('ok', { approved: true });
  approved.pass(60_000);
  approved.endCall('a', ERROR);
  expect(retry(approved, steps('Pay')).inFlight).toEqual(['a']);
  expect(retry(approved, steps('Pay more')).openItems).toHaveLength(1);
  const refused = runSteps(steps('Pay'));
  refused.answer('ok', { approved: false });
  expect(retry(refused, steps('Pay')).openItems).toHaveLength(1);
});

test('a gated call that was made needs no second approval, and one that failed does', () => {
  const steps = ` [${call('a', 'requires_approval: true, next: b')}, ${call('b', 'requires_approval: true')}]`;
  const first = runSteps(steps);
  first.answer('a', { approved: true, arguments: { edited: true } });
  first.finish('a');
  first.answer('b', { approved: true });
  first.endCall('b', ERROR);
  expect(retry(first, steps).openItems).toMatchObject([{ path: 'b' }]);
});

test("an agent's finished turns and tool calls are reused", () => {
  const steps = ' [{id: a, type: agent, agent_id: x, prompt: Hi}]\nagents: {x: {}}';
  const asks = {
    tool_calls: [{ arguments: {}, choice: { kind: 'tool', server: 's', tool: 't', requires_approval: false } }],
  };
  const next = retry(ran(steps, asks, 'done', ERROR), steps);
  expect([reused(next), next.inFlight]).toEqual([['a/turn', 'a/tools[0]/call'], ['a/turn#2']]);
  expect(
    retry(ran(steps, asks, 'done', ERROR), steps.replace('Hi', 'Hello'), { policy: { repeatable: true } }).inFlight,
  ).toEqual(['a/turn']);
});

test('in a loop, an id names the unfinished round, and otherwise a path is needed', () => {
  const steps = ` [{id: l, type: loop, over: [1, 2, 3], do: [${call('a', 'input: {n: $item}')}]}]`;
  expect(retry(lost(steps, 1), steps, { from: 'a' }).inFlight).toEqual(['l[1]/a']);
  expect(() => retry(ran(steps, 1, 2, 3), steps, { from: 'a' })).toThrow('ran 3 times');
  expect(retry(ran(steps, 1, 2, 3), steps, { from: 'l[2]/a' }).inFlight).toEqual(['l[2]/a']);
  expect(retry(ran(steps, 1, 2, 3), steps, { from: 'l' }).sent).toEqual([]);
  expect(() => retry(ran(steps, ERROR), steps, { from: 'z' })).toThrow('did not get to');
});

test('a child that failed is retried rather than started afresh', () => {
  const steps = ' [{id: w, type: workflow, workflow_id: other}]';
  const first = ran(steps, ERROR);
  expect(retry(first, steps).sent).toMatchObject([{ origin: { run: first.name, path: 'w', round: 0 } }]);
});

test('a refusal to repeat a renamed call still holds in the next retry', () => {
  const mended = THREE.replace('id: a', 'id: first');
  const second = retry(ran(THREE, 1, ERROR), mended);
  second.answer('first', { approved: false });
  const third = retry(second, mended);
  expect([third.sent, third.openItems.length]).toEqual([[], 1]);
  expect(retry(third, mended, { from: 'first' }).inFlight).toEqual(['first']);
});

test('an effect is remembered after another has taken its path', () => {
  const steps = (list) => ` [{id: l, type: loop, over: [${list}], do: [${call('a', 'input: {n: $item}')}]}]`;
  const second = retry(ran(steps('1, 2'), 1, ERROR), steps('0, 1, 2'));
  second.answer('l[0]/a', { approved: true });
  second.finish('l[0]/a');
  second.cancel();
  expect(retry(second, steps('0, 1, 2')).openItems).toMatchObject([
    { prompt: expect.stringContaining('made this call') },
  ]);
});

test('a new step that asks for the same does not make the old one run again', () => {
  const mended = THREE.replace(' [', ' [{id: new, type: call, service: shop, method: a, next: a}, ');
  const next = retry(ran(THREE, 1, ERROR), mended);
  next.answer('new', { approved: true });
  next.finish('new');
  expect([reused(next), next.inFlight]).toEqual([['a'], ['b']]);
});

const child = (id, n = 1) => ` [{id: ${id}, type: workflow, workflow_id: other, input: {n: ${n}}}]`;

test('a child that failed over its own schema is retried, and is not taken for a result', () => {
  const next = retry(ran(child('w'), { ...ERROR, code: 'invalid_output' }), child('w'));
  expect([reused(next), next.inFlight]).toEqual([[], ['w']]);
});

test('a failed child is still retried when its step is renamed or its input has changed', () => {
  const first = ran(child('w'), ERROR);
  expect(retry(first, child('v')).sent).toMatchObject([{ origin: { path: 'w', differs: 'place' } }]);
  expect(retry(first, child('w', 2)).sent).toMatchObject([{ origin: { path: 'w', differs: 'input' } }]);
});

test('a child with other input reuses no approval, and one in another place no result either', () => {
  const steps = ` [${call('a', 'next: ok')}, {id: ok, type: approval, prompt: Pay, next: b}, ${call('b')}]`;
  const first = ran(steps, 1);
  first.answer('ok', { approved: true });
  first.endCall('b', ERROR);
  expect(retry(first, steps, { differs: 'input' }).openItems).toMatchObject([{ path: 'ok' }]);
  expect(retry(first, steps, { differs: 'place' }).openItems).toMatchObject([{ path: 'a' }]);
});

test("a guide's retry reuses its judgements, confirmations and calls, and asks again what was refused", () => {
  const steps = ' [{ tool: load }, { name: Sure, action: confirm }, { tool: pay }]';
  const again = (run) => start(run.plan, { earlier: reusableFrom(run), launch: run.state.launch });
  const first = runJob(steps);
  answer(first, 'load:arguments', { file: 'x' });
  finish(first, 'load', 'rows');
  const [confirmation] = asking(first);
  answer(first, confirmation, { approved: false });
  const second = again(first);
  expect([second.sent, asking(second)]).toEqual([[], [confirmation]]);
  answer(second, confirmation, { approved: true });
  second.endCall(second.inFlight[0], ERROR);
  expect(calling(again(second))).toEqual(['pay']);
});
