import type { CallOutcome, Signal } from '@belay/engine';
import { compileWorkflow } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { RecordedRun, writeCase } from '../src/index.ts';
import { NO_SETTINGS } from './no-settings.ts';

const GATED = { requiresApproval: true };
const NOT_SENT: CallOutcome = { kind: 'not_sent', message: 'Refused.' };
const ERROR: CallOutcome = { kind: 'error', code: 'tool_error', message: 'No.' };
const LOST: Signal = { type: 'worker_lost' };
const CANCEL: Signal = { type: 'cancel_requested', by: 'ada' };
const result = (value): CallOutcome => ({ kind: 'result', value });
const prepared = (path, ticket, policy = {}): Signal => ({ type: 'call_prepared', path, ticket, policy });
const ended = (path, ticket, outcome): Signal => ({ type: 'call_ended', path, ticket, outcome });
const answered = (path, item, output): Signal => ({ type: 'item_answered', path, item, output, by: 'ada' });
const fired = (path): Signal => ({ type: 'timer_fired', path });
const handedOff = (path, item, operation): Signal => ({
  type: 'item_handed_off',
  path,
  item,
  to: 'peer',
  by: 'ada',
  request: {},
  operation,
});

const pay = (id, more = {}) => ({ id, type: 'mcp', server: 'shop', tool: 'pay', ...more });
const IN_TURN = [pay('a', { next: 'b' }), pay('b', { arguments: { at: '$now' } })];
const together = (wait) => [{ id: 'p', type: 'parallel', wait, branches: [pay('a'), pay('b')] }];

/** The signals come a second apart. */
function record(steps, signals: readonly Signal[]) {
  const { plan } = compileWorkflow(JSON.stringify({ name: 'Pay', timeout: 3, steps }));
  const recorded = new RecordedRun(plan!, {});
  for (const [second, signal] of signals.entries()) recorded.replay({ ...signal, at: second * 1000 });
  return recorded;
}

const STARTED: Signal = {
  type: 'started',
  limits: { activations: 100, valueBytes: 1e6, runBytes: 1e6, cancelGraceMs: 5000 },
};

test.each<[string, object[], Signal[], string]>([
  [
    'a gated call was refused before its gate was asked',
    IN_TURN,
    [
      prepared('a', '1', GATED),
      answered('a', 1, { approved: true }),
      prepared('a', '2', GATED),
      ended('a', '2', result(1)),
      ended('b', null, { kind: 'refused', code: 'no_command', message: 'Gone.' }),
    ],
    'failed',
  ],
  [
    'a call could not be sent, and was then rejected at its gate after another had failed',
    [{ id: 'p', type: 'parallel', branches: [pay('a'), pay('b', { tool: 'look' })] }],
    [
      ended('p/a', null, NOT_SENT),
      prepared('p/b', '1'),
      ended('p/b', '1', ERROR),
      fired('p/a'),
      prepared('p/a', '2', GATED),
      answered('p/a', 1, { approved: false }),
    ],
    'failed',
  ],
  [
    'a crash made it repeat a call, which then failed before another',
    together('all'),
    [
      prepared('p/a', '1', { repeatable: true }),
      LOST,
      prepared('p/a', '2', { repeatable: true }),
      prepared('p/b', '3', { repeatable: true }),
      ended('p/a', '2', ERROR),
      ended('p/b', '3', ERROR),
    ],
    'failed',
  ],
  [
    'a lost worker said that it had sent nothing',
    [pay('a')],
    [prepared('a', '1'), LOST, ended('a', '1', NOT_SENT), fired('a'), prepared('a', '2'), ended('a', '2', result(1))],
    'completed',
  ],
  [
    'a result came after someone had failed its step',
    together('all'),
    [
      prepared('p/a', '1'),
      LOST,
      answered('p/a', 1, { resolution: 'fail' }),
      ended('p/a', '1', result(1)),
      prepared('p/b', '2'),
      ended('p/b', '2', result(2)),
    ],
    'failed',
  ],
  [
    'an approved call lost a race with its outcome unknown',
    together('any'),
    [
      prepared('p/a', '1', GATED),
      answered('p/a', 1, { approved: true }),
      prepared('p/a', '2', GATED),
      ended('p/a', '2', { kind: 'interrupted', message: 'Broke.' }),
      prepared('p/b', '3', GATED),
      answered('p/b', 3, { approved: true }),
      prepared('p/b', '4', GATED),
      ended('p/b', '4', result(2)),
    ],
    'completed',
  ],
  [
    'a lost worker gave its result after a cancel',
    [pay('a')],
    [
      prepared('a', '1', { repeatable: true }),
      LOST,
      prepared('a', '2', { repeatable: true }),
      CANCEL,
      ended('a', '1', result(1)),
    ],
    'cancelled',
  ],
  [
    'its timeout passed while it was being cancelled',
    IN_TURN,
    [
      prepared('a', '1'),
      ended('a', '1', result(1)),
      prepared('b', '2'),
      CANCEL,
      fired('#deadline'),
      ended('b', '2', NOT_SENT),
    ],
    'cancelled',
  ],
  [
    'an approval was handed off, twice',
    [pay('a')],
    [
      prepared('a', '1', GATED),
      handedOff('a', 1, 'first'),
      prepared('a/handoff', '2'),
      ended('a/handoff', '2', ERROR),
      handedOff('a', 1, 'second'),
      prepared('a/handoff#2', '3'),
      ended('a/handoff#2', '3', result({ approved: true })),
      answered('a', 1, { approved: true }),
      prepared('a', '4', GATED),
      ended('a', '4', result(1)),
    ],
    'completed',
  ],
])('a case repeats a run in which %s', async (_, steps, signals, status) => {
  const { problems, written } = await writeCase(record(steps, [STARTED, ...signals]), 'it', { settings: NO_SETTINGS });
  expect([problems, written.expect]).toMatchObject([[], { status }]);
});

test('a run that was cancelled before it started has no case', async () => {
  await expect(writeCase(record(IN_TURN, [CANCEL]), 'it', { settings: NO_SETTINGS })).rejects.toThrow(
    'ended before its first step',
  );
});

test.each([1, 9])('a turn that went past %i models of a list is written as its answer', async (failed) => {
  const steps = [{ id: 'a', type: 'agent', agent_id: 'lead', prompt: 'Hi', output: 'said' }];
  const { plan } = compileWorkflow(JSON.stringify({ name: 'List', agents: { lead: {} }, steps }));
  const recorded = new RecordedRun(plan!, {});
  let ticket = 0;
  let second = 0;
  const replay = (signal) => recorded.replay({ ...signal, at: 1000 * second++ });
  const attempt = (outcome) => {
    replay(prepared('a/turn', `${++ticket}`, { repeatable: true }));
    replay(ended('a/turn', `${ticket}`, outcome));
  };
  replay(STARTED);
  for (let model = 0; model < failed; model++) {
    attempt({ ...NOT_SENT, next: { state: model, afterMs: 250 } });
    replay(fired('a/turn'));
    attempt({ ...NOT_SENT, next: { state: model + 1, afterMs: 0, isTakeover: true } });
  }
  attempt(
    result({
      model: 'last',
      text: 'Hello',
      answer: 'Hello',
      tool_calls: [],
      failure: null,
      output_tokens: 1,
      messages: [],
    }),
  );
  const { written, problems } = await writeCase(recorded, 'list', { settings: NO_SETTINGS });
  expect([problems, written.mocks]).toEqual([[], { a: { text: 'Hello', tokens: 1 } }]);
  expect(written.expect).toMatchObject({ status: 'completed', output: { said: 'Hello' } });
});

test.each([
  ['completed', result({ text: 'Done', tool_calls: [], failure: null })],
  ['failed', { kind: 'refused', code: 'model_error', message: 'No.' }],
])('a shortened conversation that %s is written without its postponed turns and summaries', async (status, last) => {
  const ask = { id: 'a', type: 'agent', agent_id: 'it', prompt: 'Go' };
  // The call's arguments hold the time, so the case needs a timeline.
  const steps = [{ ...ask, next: 'b', on_error: 'b' }, pay('b', { arguments: { at: '$now' } })];
  const { plan } = compileWorkflow(JSON.stringify({ name: 'Ask', agents: { it: { instructions: 'Work.' } }, steps }));
  const later = (summarise_to) => result({ postponed: 'Later.', context: { summarise_to } });
  const summary =
    last.kind === 'result'
      ? [
          ['a/summary', later(null)],
          ['a/turn#2', last],
        ]
      : [['a/summary', last]];
  const calls = [['a/turn', later({ message: 0, turn: 1 })], ...summary, ['b', result(1)]];
  const signals = calls.flatMap(([path, outcome]) => [prepared(path, path), ended(path, path, outcome)]);
  const recorded = new RecordedRun(plan!, {});
  for (const [second, signal] of [STARTED, ...signals].entries()) recorded.replay({ ...signal, at: second * 1000 });

  const { problems, written } = await writeCase(recorded, status, { settings: NO_SETTINGS });

  expect(problems).toEqual([]);
  expect(written).toMatchObject({ timeline: [{ path: 'a/turn' }, { path: 'b' }], expect: { status: 'completed' } });
});
