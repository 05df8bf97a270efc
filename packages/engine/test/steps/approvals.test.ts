import { compileWorkflow } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { runGuide } from '../guides/run-guide.ts';
import { CALL, runSteps } from './run-steps.ts';

const FINANCE = { approvers: ['finance'], count: 2 };
const person = (by, roles = ['finance'], more = {}) => ({ by, roles, at: 0, ...more });
const [ann, bob] = [person('ann'), person('bob')];
const gated = (gate, setting = {}) =>
  runSteps(`\n  - { id: pay, ${CALL}, retries: 1, retry_delay: 0, requires_approval: ${gate} }`, {}, setting);

function approve(run, approvals, { output = {}, ...more } = {}) {
  const [{ path, item }] = run.openItems;
  const by = approvals.at(-1).by;
  run.post({ type: 'item_answered', path, item, output: { approved: true, ...output }, by, approvals, ...more });
}
const edit = { output: { arguments: { total: 9000 } }, staysOpen: true };

test("a step's gate and a policy ask once, and the step's retries do not ask again", () => {
  const run = gated('{ approvers: [ops], remind: 1h }', { policy: { approvals: [{ ...FINANCE, remindMs: 5 }] } });
  expect(run.openItems).toMatchObject([{ approvers: ['ops', 'finance'], remindMs: 5 }]);
  approve(run, [ann], { staysOpen: true });
  expect([run.status, run.sent]).toEqual(['waiting', []]);
  approve(run, [ann, person('bob', ['ops', 'finance'])]);
  run.endCall('pay', { kind: 'error', code: 'tool_error', message: 'No' });
  expect([run.sent.length, run.recorded('item_opened').length]).toEqual([2, 1]);
});

test('a denied call is put to nobody, but a run of version 1 asks first as it did', () => {
  const policy = { denied: { policy: 'no', message: 'No.' } };
  const run = gated('true', { policy });
  expect([run.error?.code, run.recorded('item_opened')]).toEqual(['denied', []]);
  expect(gated('true', { policy, semantics: 1 }).openItems).toHaveLength(1);
});

test('a gated call whose server is down can be approved, and is then held to its policy', () => {
  const run = gated('true', { manual: ['prepare_call'] });
  run.endCall('pay', { kind: 'not_sent', message: 'Down' }, null);
  approve(run, [ann]);
  run.post({ type: 'call_prepared', path: 'pay', ticket: 't', policy: { approvals: [FINANCE] } });
  expect([run.sent, run.openItems]).toMatchObject([[], [{ carried: [ann], rules: [FINANCE] }]]);
});

test("a requester's own edit does not count once it brings in a rule that excludes them", () => {
  const run = gated('true');
  run.policy = { approvals: [{ excludeRequester: true }] };
  approve(run, [person('ann', [], { isRequester: true })], { output: edit.output });
  expect([run.sent, run.openItems]).toMatchObject([[], [{ data: { arguments: { total: 9000 } } }]]);
  expect(run.openItems[0].carried).toBeUndefined();
});

test('an edit is judged while its item is open, and never lowers what that asks for', () => {
  const run = gated('false', { policy: { approvals: [FINANCE] } });
  run.policy = { approvals: [{ approvers: ['cfo'], timeoutMs: 1000 }] };
  approve(run, [ann], edit);
  expect(run.recorded('item_raised')).toMatchObject([{ item: 1, rules: [FINANCE, { approvers: ['cfo'] }] }]);
  expect(run.status).toBe('waiting');
  run.pass(1000);
  expect([run.error?.code, run.sent, run.recorded('item_closed')]).toMatchObject([
    'timed_out',
    [],
    [{ status: 'expired' }],
  ]);
});

test('an edit is judged even if its worker dies first, and a denial closes its item', () => {
  const run = gated('{ count: 2 }', { manual: ['prepare_call'] });
  run.post({ type: 'call_prepared', path: 'pay', ticket: 'a', policy: {} });
  approve(run, [ann], edit);
  run.commands.length = 0;
  run.loseWorker();
  expect(run.commands).toMatchObject([{ type: 'prepare_call', arguments: { total: 9000 } }]);
  run.post({ type: 'call_prepared', path: 'pay', ticket: 'b', policy: { denied: { policy: 'cap', message: 'No.' } } });
  expect([run.error?.code, run.openItems, run.sent]).toEqual(['denied', [], []]);
});

test("an approval's timeout ends with its answer, and its approvers decide an unknown outcome", () => {
  const run = gated('{ approvers: [finance], count: 2, exclude_requester: true, timeout: 1 }');
  approve(run, [ann, bob]);
  run.loseWorker();
  run.pass(5000);
  expect(run.openItems).toMatchObject([
    { kind: 'unknown_outcome', approvers: ['finance'], rules: [{ excludeRequester: true }] },
  ]);
});

test.each([
  ['{ count: 0 }', /count/],
  ['{ cout: 2 }', /cout/],
  ['{ approvers: [] }', /approvers/],
  ['{ timeout: soon }', /timeout/],
  ['perhaps', /requires_approval/],
])('the gate %s is an error at its line', (gate, said) => {
  const { errors } = compileWorkflow(`name: T\nsteps:\n  - { id: pay, ${CALL},\n      requires_approval: ${gate} }`);
  expect(errors).toMatchObject([{ line: 4, message: expect.stringMatching(said) }]);
});

test("an undo's gate has its own rules", () => {
  const run = runSteps(`
  - { id: hold, ${CALL}, next: stop, compensate: { method: release, requires_approval: { count: 2 } } }
  - { id: stop, type: fail, code: no, message: No }`);
  run.finish('hold');
  expect(run.openItems).toMatchObject([{ data: { method: 'release' }, rules: [{ count: 2 }] }]);
});

const job = (step) => `jobs: { j: { steps: [{ name: a, ${step} }] } }`;

test.each([
  `settings: { requires_approval: { count: 2 } }\n${job('tool: pay')}`,
  `tool_guide: [{ tool: pay, requires_approval: { count: 2 } }]\n${job('tool: pay')}`,
  job('tool: pay, requires_approval: { count: 2 }'),
  job('action: notify, requires_approval: { count: 2 }'),
])('a guide keeps the rules of its gate: %s', (text) => {
  expect(runGuide(text, { job: 'j' }).openItems).toMatchObject([{ rules: [{ count: 2 }] }]);
  const { errors } = compileWorkflow(`name: T\n${text.replace('count: 2', 'count: two')}`);
  expect(errors).toMatchObject([{ message: expect.stringContaining('count') }]);
});
