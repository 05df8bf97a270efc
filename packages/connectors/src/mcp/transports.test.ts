import type { CallProgress } from '@belay/runtime';
import type { Ledger } from '@belay/testkit';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type OnEnd, open, openLedger, reach, until } from '../../test/harness.ts';

describe.each([
  ['stdio', '2026-07-28'],
  ['stdio', '2024-11-05'],
  ['http', '2026-07-28'],
  ['http', '2025-11-25'],
  ['http', '2025-06-18'],
  ['http', '2025-03-26'],
  ['sse', '2024-11-05'],
] as const)('over %s at %s', (kind, revision) => {
  const cleanUps: Parameters<OnEnd>[0][] = [];
  const onEnd: OnEnd = (cleanUp) => cleanUps.unshift(cleanUp);
  let ledger: Ledger;
  let peer: ReturnType<typeof open>;
  const events = (label: string) => ledger.entries().flatMap((entry) => (entry.label === label ? [entry.event] : []));

  beforeAll(async () => {
    ledger = openLedger(onEnd);
    peer = open(await reach(ledger, kind, revision), { onEnd, resultBytes: 10_000 });
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });

  it('makes a call once, under its key and in that revision', async () => {
    const outcome = await peer.call('effect', { label: 'once', value: [1] }, { idempotencyKey: 'r/a#1' });
    expect(outcome).toEqual({ kind: 'result', value: { label: 'once', value: [1], count: 1 } });
    expect(ledger.calls('once')).toMatchObject([{ tool: 'effect', key: 'r/a#1' }]);
    expect(peer.logged.join()).toContain(revision);
  });

  it("fails with the tool's own message", async () => {
    const error = { kind: 'error', code: 'tool_error' };
    expect(await peer.call('effect', { label: 'fails', fail: 1 })).toEqual({ ...error, message: 'Failure 1 of 1' });
  });

  it('takes an internal error for an unknown outcome, and quotes it', async () => {
    const message = expect.stringMatching(/-32603.*: No such order$/);
    expect(await peer.call('throw', { value: 'No such order' })).toEqual({ kind: 'interrupted', message });
  });

  it('passes __proto__, NUL and lone surrogates unchanged', async () => {
    const text = '{"value":{"__proto__":{"a":1},"text":"\\u0000 \\ud800 \u2028 é"}}';
    expect(JSON.stringify(await peer.call('echo', JSON.parse(text)))).toBe(`{"kind":"result","value":${text}}`);
  });

  it('keeps a result that misses its output schema', async () => {
    const value = { content: [{ type: 'text', text: '{"other":1}' }], structuredContent: { other: 1 } };
    expect(await peer.call('reply', { value })).toEqual({ kind: 'result', value: { other: 1 } });
  });

  it('reports progress', async () => {
    const seen: CallProgress[] = [];
    await peer.call('progress', {}, { onProgress: (progress) => seen.push(progress) });
    expect(seen).toEqual([1, 2].map((progress) => ({ progress, total: 2, message: `Step ${progress}` })));
  });

  it('tells the server to cancel an aborted call', async () => {
    const abort = new AbortController();
    const outcome = peer.call('effect', { label: 'aborted', hold: 'never' }, { signal: abort.signal });
    await until(() => events('aborted').length);
    abort.abort();
    expect(await outcome).toMatchObject({ kind: 'interrupted' });
    await until(() => events('aborted').length > 1);
    expect(events('aborted')).toEqual(['started', 'cancelled']);
  });

  it('times a call out, and leaves nothing running at the server', async () => {
    const outcome = await peer.call('effect', { label: 'late', hold: 'never' }, { timeoutMs: 150 });
    expect(outcome).toMatchObject({ kind: 'timed_out' });
    await until(() => events('late').at(-1) !== 'started');
    expect(events('late')).not.toContain('finished');
  });

  it('refuses a result past the limit, and no other call with it', async () => {
    const bystander = peer.call('effect', { label: 'bystander', hold: 'large' });
    for (const value of [20_000, 4_500_000]) {
      const message = expect.stringContaining('limits.result_size');
      expect(await peer.call('large', { value })).toEqual({ kind: 'refused', code: 'limit_exceeded', message });
    }
    ledger.release('large');
    expect(await bystander).toMatchObject({ kind: 'result' });
  });

  it('mirrors an argument in a header where the revision asks for that', async () => {
    expect(await peer.call('routed', { region: ' Zürich' })).toMatchObject({ kind: 'result' });
  });

  it('drops its tool list when the server announces a change', async () => {
    const before = await peer.prepare('effect');
    await peer.call('add_tool', { value: 'announced' });
    await until(async () => (await peer.prepare('effect')) !== before);
    expect(await peer.call('announced')).toMatchObject({ kind: 'result' });
  });

  it('interrupts the calls of a server that dies, and does not send them again', async () => {
    const held = peer.call('effect', { label: 'held', hold: 'never' });
    await until(() => events('held').length);
    expect(await peer.call('crash', { label: 'crash' })).toMatchObject({ kind: 'interrupted' });
    expect(await held).toMatchObject({ kind: 'interrupted' });
    expect(await peer.call('effect')).toMatchObject({ kind: kind === 'stdio' ? 'result' : 'not_sent' });
    expect([events('held'), events('crash')]).toEqual([['started'], ['started']]);
  });
});
