import { expect, test } from 'vitest';
import { newStory } from '../src/chaos/evidence.ts';
import { planFaults } from '../src/chaos/faults.ts';
import { breachesOf, judge } from '../src/chaos/judge.ts';
import { planOrders } from '../src/chaos/orders.ts';
import { KINDS } from '../src/chaos/workflows.ts';

/** 200 gated runs that went well. The first had an unknown outcome, and is the one that the cases spoil. */
function soundEvidence() {
  const evidence = { stories: [], runs: [], ledger: [], spoiled: ['order-199 before'], mishaps: [] };
  for (let n = 0; n < 200; n++) {
    const [name, id, output] = [`order-${n}`, `run-${n}`, { value: 7 }];
    const called = (step, tool) => {
      const label = `${name} ${step}`;
      return { event: 'started', tool, label, key: `${id}/${step}`, arguments: { label, value: 7 }, pid: 1 };
    };
    const story = newStory({ workflow: 'gate', input: { name, value: 7 }, verdict: 'approve' });
    evidence.ledger.push(called('before', 'effect'));
    story.approvals.push({ arguments: called('gated', 'echo').arguments, afterEntries: evidence.ledger.length });
    evidence.ledger.push(called('gated', 'echo'), { ...called('gated', 'echo'), event: 'finished' });
    evidence.stories.push({ ...story, runId: id, told: { status: 'completed', output } });
    const ending = { status: 'completed', output, error: null, endings: ['completed'], openItems: 0 };
    evidence.runs.push({ id, name, isChild: false, ...ending, unknownOutcomes: Number(n === 0) });
  }
  return evidence;
}

function broken(spoil, mode = 'plain') {
  const evidence = soundEvidence();
  const [[story], [run], [before, gated]] = [evidence.stories, evidence.runs, evidence.ledger];
  spoil({ ...evidence, story, run, before, gated });
  return breachesOf(judge(evidence, mode)).map(([check]) => check);
}

function end({ stories, runs }, count, status, more = {}) {
  for (const run of runs.slice(0, count)) Object.assign(run, { status, endings: [status], output: null });
  for (const story of stories.slice(0, count)) Object.assign(story, { told: { status, output: null }, ...more });
}

/** Makes the first orders into ones of the kind `queued`, which make these calls in this order. */
function queueUp({ stories, ledger }, ...calls) {
  for (const [n, step] of calls) {
    Object.assign(stories[n], { events: [7], order: { ...stories[n].order, workflow: 'queued' } });
    const label = `order-${n} ${step}`;
    ledger.push({ event: 'started', tool: 'effect', label, key: label, arguments: { value: 7 } });
  }
}
const turns = (text) => text.split(' ').map(([sign, n]) => [Number(n), sign === '+' ? 'enter' : 'leave']);

/** Makes the first order into a failed one of the kind `saga`, which made these calls after `before`. */
function unwind(evidence, steps, compensation = 'completed') {
  const { story, run, ledger } = evidence;
  end(evidence, 1, 'failed', { order: { ...story.order, workflow: 'saga' } });
  run.compensation = compensation;
  for (const label of steps.split(' ').map((step) => `order-0 ${step}`))
    ledger.push({ event: 'started', tool: 'effect', label, key: label, arguments: { value: 7 } });
}

const UNDONE = 'Each effect of a run that did not complete is undone once, latest first';
const ENDS = 'Every run ends after the faults stop';
const FINAL = 'Each run has one final state';
const REPEAT = 'No unsafe call is repeated';
const GATE = 'No gated call is made without approval';
const WHOLE = 'A completed run made all its calls, and has their result';
const ENOUGH = 'Enough runs succeed';

const CASES = [
  ['a missing run', 'No accepted run is lost', ({ runs }) => runs.splice(1, 1)],
  ['a second run', 'No launch makes two runs', ({ runs, run }) => runs.push({ ...run, id: 'twin' })],
  [
    'a second child',
    'No launch makes two runs',
    ({ runs, run }) => runs.push({ ...run, id: 'one', isChild: true }, { ...run, id: 'two', isChild: true }),
  ],
  [
    'two runs for one key',
    'Every launch with one key gives the same run',
    ({ story }) => story.launched.push('a', 'b'),
  ],
  [
    "another event's data",
    'Each event is taken once, in order, by its own run',
    (evidence) => {
      queueUp(evidence, ...turns('+0 -0'));
      evidence.story.events = [8];
    },
  ],
  [
    'three runs in a queue for two',
    'No queue has more runs under way than its limit',
    (evidence) => queueUp(evidence, ...turns('+0 +1 +2 -0 -1 -2')),
  ],
  ['a live child', ENDS, ({ runs, run }) => runs.push({ ...run, id: 'child', isChild: true, status: 'running' })],
  ['an item left open', ENDS, ({ run }) => (run.openItems = 1)],
  ['a user who never hears', ENDS, ({ story }) => (story.told = null)],
  ['two endings in the journal', FINAL, ({ run }) => run.endings.push('completed')],
  ['another ending in the journal', FINAL, ({ run }) => (run.endings = ['failed'])],
  ['a status that changed', FINAL, ({ story }) => (story.told.status = 'failed')],
  ['an output that changed', FINAL, ({ story }) => (story.told.output = { value: 8 })],
  ['a repeated effect', REPEAT, ({ ledger, before }) => ledger.push(before)],
  ['a repeated approved call', REPEAT, ({ ledger, gated }) => ledger.push(gated)],
  [
    'two repeats for one retry',
    REPEAT,
    ({ ledger, before, story }) => story.retried.push(before.label) && ledger.push(before, before),
  ],
  [
    'a repeat under a new key',
    'A repeated call keeps its key',
    ({ ledger, before }) => ledger.push({ ...Object.assign(before, { tool: 'read' }), key: 'new' }),
  ],
  ['an effect left behind', UNDONE, (evidence) => unwind(evidence, 'inner inner:undo')],
  ['an undo of nothing', UNDONE, (evidence) => unwind(evidence, 'inner:undo before:undo')],
  ['undos in the wrong order', UNDONE, (evidence) => unwind(evidence, 'inner before:undo inner:undo')],
  ['an undoing that is not reported', UNDONE, (evidence) => unwind(evidence, 'before:undo', null)],
  ['an effect undone twice', REPEAT, (evidence) => unwind(evidence, 'before:undo before:undo')],
  ['no approval', GATE, ({ story }) => story.approvals.pop()],
  ['an approval after the call', GATE, ({ story }) => story.approvals[0].afterEntries++],
  ['an approval of other arguments', GATE, ({ gated }) => (gated.arguments.extra = true)],
  ['a skipped call', WHOLE, ({ before }) => (before.event = 'finished')],
  ['a wrong output', WHOLE, ({ run }) => (run.output.value = 8)],
  ['three failures in 200', ENOUGH, (evidence) => end(evidence, 3, 'failed')],
  ['users who stop most runs', ENOUGH, (evidence) => end(evidence, 100, 'cancelled', { wasStopped: true })],
  ['a death', 'No process ends by itself, and no request gets a 500', ({ mishaps }) => mishaps.push('A worker ended')],
  ['a proxy that spoilt nothing', 'A proxy answers 5xx after unsafe effects', ({ spoiled }) => spoiled.pop()],
  ['faults that all missed', 'The faults interrupt calls', ({ run }) => (run.unknownOutcomes = 0)],
];

test.each(CASES)('%s breaks "%s", and no other check', (_, check, spoil) => {
  expect(broken(spoil)).toEqual([check]);
});

test('every check has a case that breaks it', () => {
  expect(new Set(CASES.map(([, check]) => check))).toEqual(new Set(Object.keys(judge(soundEvidence()).breaches)));
});

test.each([
  ['nothing wrong', () => undefined],
  ['a repeated read', ({ ledger, before }) => ledger.push(Object.assign(before, { tool: 'read' }))],
  [
    'a retry that was asked for',
    ({ ledger, before, story }) => story.retried.push(before.label) && ledger.push(before),
  ],
  ['a queue that is always full', (evidence) => queueUp(evidence, ...turns('+0 +1 -0 +2 -1 -2'))],
  ['a run that is undone', (evidence) => unwind(evidence, 'inner inner:undo before:undo')],
  [
    'an undo that its user gave up',
    (evidence) => evidence.story.givenUp.push('order-0 before:undo') && unwind(evidence, 'inner inner:undo', 'failed'),
  ],
  ['two failures in 200', (evidence) => end(evidence, 2, 'failed')],
  ['runs that their users cancelled', (evidence) => end(evidence, 20, 'cancelled', { wasStopped: true })],
])('evidence with %s passes', (_, change) => {
  expect(broken(change)).toEqual([]);
});

test('without crashes, one failure or one unknown outcome is too many', () => {
  expect(broken((evidence) => end(evidence, 1, 'failed'), 'gentle')).toEqual([ENOUGH, 'No outcome is unknown']);
  expect(broken(({ run }) => (run.unknownOutcomes = 0), 'gentle')).toEqual([]);
});

test('with probes, one unknown outcome is too many, and some must have been made', () => {
  const probe = ({ ledger, before }) => ledger.push({ ...before, tool: 'find', key: 'its own' });
  expect(broken(probe, 'reconciled')).toEqual(['No outcome is unknown']);
  expect(broken(({ run }) => (run.unknownOutcomes = 0), 'reconciled')).toEqual(['The faults interrupt calls']);
});

test('the unknown outcomes of calls that no tool got are counted', () => {
  const evidence = soundEvidence();
  evidence.stories[0].unreceived = 2;
  expect(judge(evidence).unreceived).toBe(2);
});

test('a seed fixes the orders and the faults, and each has every kind', () => {
  const faults = (seed) => planFaults(seed, 1).map(({ name }) => name);
  expect([planOrders(1, 50), faults(1)]).toEqual([planOrders(1, 50), faults(1)]);
  expect(faults(2)).not.toEqual(faults(1));
  expect(new Set(faults(2)).size).toBe(18);
  expect(new Set(planOrders(1, 240).map(({ workflow }) => workflow))).toEqual(new Set(Object.keys(KINDS)));
});
