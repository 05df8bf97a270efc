import { Task } from '@a2a-js/sdk';
import { expect, test } from 'vitest';
import { readTask } from './read-task.ts';

const file = { url: 'https://example.com/a.pdf' };

test.each([
  [[], null],
  [[{ data: null }], null],
  [[{ data: 0 }], 0],
  [[{ text: '' }], ''],
  [[{ text: '{"n": 1}' }], { n: 1 }],
  [[{ text: '{"n": 1' }, { text: '2, "a": "b' }, { text: 'c"}' }], { n: 12, a: 'bc' }],
  [[{ text: 'Here:' }, { data: { n: 1 } }], { n: 1, text: 'Here:' }],
  [[{ text: 'Here:' }, { data: { text: 'own' } }], { text: 'Here:', data: { text: 'own' } }],
  [[{ text: 'Here:' }, { data: [1] }], { text: 'Here:', data: [1] }],
  [
    [{ data: 1 }, { data: 2 }],
    [1, 2],
  ],
  [[{ text: 'See' }, file], { text: 'See', data: [], files: [file] }],
])('a task that made %j gives %j', (parts, value) => {
  const sent = { id: 't', status: { state: 'TASK_STATE_COMPLETED' }, artifacts: [{ artifactId: 'a', parts }] };
  const received = JSON.parse(JSON.stringify(Task.toJSON(Task.fromJSON(sent))));
  expect(readTask(received, 'The agent')).toEqual({ kind: 'result', value });
});

test('chunks are joined with nothing between them, and artifacts with a line break', () => {
  const artifacts = [{ parts: [{ text: 'Hel' }, { text: 'lo' }] }, { parts: [{ text: 'Bye' }] }];
  const task = { status: { state: 'TASK_STATE_COMPLETED' }, artifacts };
  expect(readTask(task, 'The agent')).toEqual({ kind: 'result', value: 'Hello\nBye' });
});
