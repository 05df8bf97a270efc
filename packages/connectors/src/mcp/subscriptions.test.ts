import { SUBSCRIPTION_LEASE_MS } from '@belay/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Subscriptions } from './subscriptions.ts';

function open(isStateless, kinds = []) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent = [];
  const request = async (method) => {
    sent.push(method);
    return { kind: kinds.shift() ?? 'answer', result: {} };
  };
  const listen = async () => {
    sent.push('listen');
    return { closed: new Promise(() => {}), close: async () => sent.push('close') };
  };
  return { sent, subscriptions: new Subscriptions({ isStateless, request }, { listen }) };
}

test.each([
  [false, ['resources/subscribe', 'resources/unsubscribe']],
  [true, ['listen', 'close']],
])(
  'a subscription is made once, and ends when nobody renews it, with stateless %s',
  async (isStateless, [begin, end]) => {
    const { sent, subscriptions } = open(isStateless);
    for (let round = 0; round < 3; round++) {
      await subscriptions.renew('a://b');
      await vi.advanceTimersByTimeAsync(SUBSCRIPTION_LEASE_MS - 1);
    }
    expect(sent).toEqual([begin]);
    await vi.advanceTimersByTimeAsync(1);
    await subscriptions.renew('a://b');
    expect(sent).toEqual([begin, end, begin]);
  },
);

test('a subscription that failed is tried again', async () => {
  const { subscriptions } = open(false, ['rpc_error']);
  expect((await subscriptions.renew('a://b')).kind).toBe('rpc_error');
  expect((await subscriptions.renew('a://b')).kind).toBe('answer');
});
