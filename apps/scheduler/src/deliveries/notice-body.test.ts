import { QUESTION_PLAN } from '@belay/runtime';
import { expect, test } from 'vitest';
import { noticeBody } from './notice-body.ts';

test('a failed run is told of, unless it only asked an A2A caller for a skill', async () => {
  const error = JSON.stringify({ code: 'timed_out', message: 'Too late.' });
  const run = { status: 'failed', error, createdAt: new Date(0), endedAt: new Date(1), ancestors: [] };
  const stores = { runs: { get: async () => run } };
  const bodyFor = (workflowId) => noticeBody(stores, 'run.failed', { id: 'r', namespace: 'n', workflowId }, 'http://b');
  expect(JSON.parse(await bodyFor('refund')).data.error).toMatchObject({ message: 'Too late.' });
  expect(await bodyFor(QUESTION_PLAN.id)).toBeNull();
});
