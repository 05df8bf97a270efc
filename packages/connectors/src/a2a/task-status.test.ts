import { expect, test } from 'vitest';
import { readReply } from './read-wire.ts';
import { statusOf } from './task-status.ts';

const read = (task) => statusOf(readReply({ task }, false).task, 'The agent', { ownId: 'own' });
const completed = { id: 't', status: { state: 'TASK_STATE_COMPLETED' } };
const file = { url: 'https://example.com/a.pdf' };

test.each([
  [[], null],
  [[{}], null],
  [[{ data: null }], null],
  [[{ data: 0 }], 0],
  [[{ text: '' }], ''],
  [[{ text: '', url: '', data: { n: 1 } }], { n: 1 }],
  [[null, { text: 'a', data: null, raw: null, url: null }], 'a'],
  [
    [
      { type: 'text', text: 'a' },
      { kind: 'hologram', beam: 1 },
    ],
    'a',
  ],
  [[{ text: '{"n": 1}' }], { n: 1 }],
  [[{ text: '{"n": 1' }, { text: '2, "a": "b' }, { text: 'c"}' }], { n: 12, a: 'bc' }],
  [[{ text: 'Here:' }, { data: { n: 1 } }], { n: 1, text: 'Here:' }],
  [[{ text: 'Here:' }, { data: { text: 'own' } }], { text: 'Here:', data: { text: 'own' } }],
  [[{ text: 'Here:' }, { data: [1] }], { text: 'Here:', data: [1] }],
  [
    [{ data: 1 }, { data: 2 }],
    [1, 2],
  ],
  [[{ data: { data: 1, snake_case: null } }], { data: 1, snake_case: null }],
  [[{ kind: 'data', data: { value: [1] }, metadata: { data_part_compat: true } }], [1]],
  [[{ text: 'See' }, file], { text: 'See', data: [], files: [file] }],
  [
    [{ kind: 'file', file: { uri: file.url, bytes: null, name: 'a', mimeType: 'b/c' } }],
    { text: '', data: [], files: [{ ...file, filename: 'a', mediaType: 'b/c' }] },
  ],
])('a task that made %j gives %j', (parts, value) => {
  expect(read({ ...completed, artifacts: [{ parts }] })).toEqual({ kind: 'result', value });
});

test('chunks are joined with nothing between them, and artifacts with a line break', () => {
  const artifacts = [{ parts: [{ text: 'Hel' }, { text: 'lo' }] }, { parts: [{ text: 'Bye' }] }];
  expect(read({ ...completed, artifacts })).toEqual({ kind: 'result', value: 'Hello\nBye' });
});

test.each([
  [[1, 2, 'submitted', 'TASK_STATE_WORKING'], { kind: 'working' }],
  [[3, 'completed'], { kind: 'result' }],
  [[4, 'failed'], { code: 'task_failed' }],
  [[5, 'canceled', 'TASK_STATE_CANCELLED'], { code: 'task_cancelled' }],
  [[6, 8, 'input-required', 'input_required', 'TASK_STATE_AUTH_REQUIRED'], { kind: 'asking' }],
  [[7, 'rejected'], { code: 'task_rejected' }],
  [[0, 99, -1, null, {}, 'unknown', 'TASK_STATE_PAUSED'], { kind: 'unreadable', hasEnded: false }],
])('each of the states %j means %j', (states, status) => {
  for (const state of states) expect(read({ status: { state } })).toMatchObject(status);
});

const by = (role, text, more = {}) => ({ messageId: text, role, parts: [{ text }], ...more });

test.each([
  ["the agent's last message", [by('user', 'Go'), by('agent', 'Thinking'), by(2, 'Done')], 'Done'],
  ['not an empty message', [by('agent', 'Done'), by('agent', ''), { role: 'agent' }], 'Done'],
  ["not the caller's message", [by('ROLE_USER', 'Go')], null],
  ["not the caller's message without its role", [by(null, 'own:retry-1'), { parts: [{ text: 'Go' }] }], null],
  ["not an earlier turn's", [by('user', 'Go'), by('agent', 'Sure?'), by(1, 'Yes')], null],
  ["not another task's", [by('agent', 'Old', { task_id: 'other' })], null],
])('a result that is only in the history is %s', (_, history, value) => {
  expect(read({ ...completed, history })).toEqual({ kind: 'result', value });
});

test("the caller's message in the status is not the result", () => {
  const status = { state: 'completed', message: by('user', 'Go') };
  expect(read({ status, history: [by('user', 'Go'), by('agent', 'Done')] })).toMatchObject({ value: 'Done' });
});
