import { BelayError } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { HeldCalls } from './held-calls.ts';

test.each([
  ['stays held if its client leaves', undefined, ['hold']],
  ['is forgotten if a stopping gateway still sends it', new BelayError('server_stopping', ''), ['forget']],
])('a call whose result is being collected %s', async (_name, reason, expected) => {
  const request = new AbortController();
  const writes = [];
  const store = {
    async release() {
      request.abort(reason);
      return true;
    },
    hold: async () => void writes.push('hold'),
    forget: async () => void writes.push('forget'),
  };
  const presence = { waiting: new Set(), announce() {}, leave() {} };
  const calls = new HeldCalls(store, null, null, null, presence, null, null);
  await calls.collect({ runId: 'run', joined: false, held: true }, request.signal);
  await calls.onModuleDestroy();
  expect(writes).toEqual(expected);
});
