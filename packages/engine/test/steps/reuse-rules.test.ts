import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AGAIN_RULES, CALL_RULES, EFFECT_RULES, KEEP_RULES } from '../../src/retry/reuse-rules.ts';
import { ERROR } from '../outcomes.ts';
import { call, lost, ran, retry, reusableFrom, reused, THREE } from './run-retries.ts';
import { runSteps } from './run-steps.ts';

const one = (n = 1, more = '') => ` [${call('a', `input: {n: ${n}}, ${more}`)}]`;
const child = (n = 1) => ` [{id: a, type: workflow, workflow_id: other, input: {n: ${n}}}]`;
const APPROVAL = ' [{id: a, type: approval, prompt: Pay}]';
const GATED = one(1, 'requires_approval: true');

function answered(world, ...answers) {
  for (const answer of answers) world.answer(world.openItems[0].path, answer);
  return world;
}

function ended(world, outcome) {
  world.endCall('a', outcome);
  return world;
}

function quarantined() {
  const world = runSteps(THREE);
  world.post({ type: 'quarantined', since: 1 });
  world.finish('a');
  return answered(world, { resolution: 'fail' });
}

function failedAfterUnknownAttempt() {
  const world = ran(one());
  world.loseWorker();
  return ended(answered(world, { resolution: 'retry' }), ERROR);
}

const EFFECTS = [
  ['E1', 'a wait', () => answered(runSteps(APPROVAL), { approved: true }), 'none'],
  ['E2', 'a call that gave a value', () => ran(one(), 1), 'made'],
  ['E3', 'a held call that someone failed', quarantined, 'unknown'],
  ['E4', 'a call that its gate refused', () => answered(runSteps(GATED), { approved: false }), 'none'],
  ['E5', 'a child that failed', () => ran(child(), ERROR), 'partial'],
  ['E6', 'a call whose worker was lost', () => lost(one()), 'unknown'],
  ['E7', 'a call that failed after an attempt with an unknown outcome', failedAfterUnknownAttempt, 'unknown'],
  [
    'E8',
    'a result that was too large',
    () => ran(one(), { ...ERROR, kind: 'refused', code: 'limit_exceeded' }),
    'made',
  ],
  ['E9', 'a call that the tool answered with an error', () => ran(one(), ERROR), 'none'],
];

test.each(EFFECTS)('%s: the effect of %s is recorded', (_row, _what, run, effect) => {
  expect(reusableFrom(run()).at(-1).effect).toBe(effect);
});

const result = (value) => ({ kind: 'result', value });
/** A retry of a run whose one call gave "old". */
const second = (steps, choice) => retry(ran(one(), 'old'), steps, choice);
const approved = (world) => answered(world, { approved: true });
const OLD = { effect: 'made', end: { value: 'old' } };
const NEW = { effect: 'made', end: { value: 'new' } };

const KEPT = [
  ['K1', 'reused it', () => second(one()), [OLD]],
  ['K2', 'made a call that had failed', () => ended(retry(ran(one(), ERROR), one()), result('new')), [NEW]],
  ['K3', 'was refused a changed call', () => answered(second(one(2)), { approved: false }), [OLD]],
  ['K4', 'made the same call again', () => ended(second(one(), { from: 'a' }), result('new')), [NEW]],
  ['K5', 'failed to make it again', () => ended(second(one(), { from: 'a' }), ERROR), [{ effect: 'made', end: null }]],
  [
    'K6',
    'made a changed call',
    () => ended(approved(second(one(2))), result('new')),
    [NEW, { effect: 'made', end: null, displaced: true }],
  ],
  ['K7', 'failed to make a changed call', () => ended(approved(second(one(2))), ERROR), [OLD]],
];

test.each(KEPT)('%s: the right record of a path is kept after a retry that %s', (_row, _what, run, records) => {
  expect(reusableFrom(run())).toMatchObject(records);
});

const completed = () => ran(THREE, 1, 2, 3);
const refused = () => answered(runSteps(APPROVAL), { approved: false });

const AGAIN = [
  ['A1', 'the first step of a restarted child', completed, { fromStart: true }, 0, 'if_harmless', true],
  ['A2', 'a refusal that failed the run', refused, {}, 0, 'if_harmless', true],
  ['A3', 'a step named by an approver', completed, { from: 'b' }, 1, 'confirmed', true],
  ['A4', 'a step named by anyone else', completed, { from: 'b', mayConfirm: false }, 1, 'if_harmless', false],
  ['A5', 'a step after the named one', completed, { from: 'b' }, 2, 'if_harmless', true],
  ['A6', 'a step before the named one', completed, { from: 'b' }, 0, undefined, true],
];

test.each(AGAIN)('%s: %s is marked as the table says', (_row, _what, run, choice, index, again, keepsResult) => {
  const record = reusableFrom(run(), choice)[index];
  expect([record.again, record.end !== null]).toEqual([again, keepsResult]);
});

/** What a retry has done with its first call. */
function treatment(world) {
  if (reused(world).length > 0) return 'reused';
  if (world.openItems.length > 0) return world.openItems[0].kind;
  const { origin } = world.sent[0];
  if (origin?.differs) return `retries the child, with other ${origin.differs}`;
  return origin ? 'old key' : 'new key';
}

const FROM_A = { from: 'a' };
const RETRIES_CHILD = 'retries the child, with other input';

/** The last two columns are for a call that is not repeatable, and for one that is. */
const CALLS = [
  ['C1', 'a new call', () => ran(one(), 1), ` [${call('b')}]`, {}, 'new key', 'new key'],
  ['C2', 'a confirmed call that was made', () => ran(one(), 1), one(), FROM_A, 'new key', 'new key'],
  ['C3', 'a confirmed call with an unknown outcome', () => lost(one()), one(), FROM_A, 'old key', 'old key'],
  ['C4', 'a call to be done again if harmless', () => ran(one(), 1), one(), { fromStart: true }, 'reused', 'old key'],
  ['C5', 'a call that gave a result', () => ran(one(), 1), one(), {}, 'reused', 'reused'],
  [
    'C6',
    'a confirmed, changed child that failed',
    () => ran(child(), ERROR),
    child(2),
    FROM_A,
    RETRIES_CHILD,
    RETRIES_CHILD,
  ],
  ['C7', 'a confirmed call that has changed', () => ran(one(), 1), one(2), FROM_A, 'new key', 'new key'],
  ['C8', 'a child that has changed', () => ran(child(), 1), child(2), {}, RETRIES_CHILD, RETRIES_CHILD],
  ['C9', 'a call that had no effect', () => ran(one(), ERROR), one(), {}, 'new key', 'new key'],
  ['C10', 'a call with an unknown outcome', () => lost(one()), one(), {}, 'unknown_outcome', 'old key'],
  ['C11', 'a call that was made and has changed', () => ran(one(), 1), one(2), {}, 'approval', 'new key'],
];

test.each(CALLS)('%s: %s is treated as the table says', (_row, _what, run, steps, choice, ...expected) => {
  const treated = [false, true].map((repeatable) =>
    treatment(retry(run(), steps, Object.assign({ policy: { repeatable } }, choice))),
  );
  expect(treated).toEqual(expected);
});

test('the code, the docs and these cases have the same rows in the same order', () => {
  const rows = [...EFFECT_RULES, ...KEEP_RULES, ...AGAIN_RULES, ...CALL_RULES].map(({ id }) => id);
  const docs = readFileSync(new URL('../../../../docs/retrying.md', import.meta.url), 'utf8');
  expect(docs.match(/(?<=^\| )[A-Z]\d+/gm)).toEqual(rows);
  expect([...EFFECTS, ...KEPT, ...AGAIN, ...CALLS].map(([row]) => row)).toEqual(rows);
});
