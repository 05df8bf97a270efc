import { createLedger } from '@belay/testkit';
import { describe, expect, test, vi } from 'vitest';
import { open, request } from '../../test/harness.ts';

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

async function start(onEnd, { revision, http = false, ...settings } = {}) {
  const ledger = createLedger();
  const transport = http
    ? { kind: 'http', url: (await ledger.serve({ revision })).url, headers: {} }
    : { kind: 'stdio', ...ledger.stdioWith({ revision }), cwd: ledger.dir };
  onEnd(() => ledger.dispose());
  return { ledger, ...open(transport, { onEnd, ...settings }) };
}

/** Gives up a call that has blocked its server's process. */
async function freeze({ ledger }, prepared) {
  ledger.release('gate');
  expect(await prepared.send(request({ freeze: 'gate' }, { timeoutMs: 300 }))).toMatchObject({ kind: 'timed_out' });
  return vi.waitUntil(() => ledger.entries().find(({ event }) => event === 'frozen'), 20_000);
}

describe.concurrent('after a timeout', () => {
  test.for(['2025-11-25', '2026-07-28'])(
    'a stuck server gets no more calls, and is replaced (%s)',
    async (revision, { onTestFinished }) => {
      const it = await start(onTestFinished, { revision });
      const early = await it.prepare('effect');
      const { pid } = await freeze(it, early);
      expect(await early.send(request({ label: 'early' }))).toMatchObject({ kind: 'not_sent' });

      const later = await Promise.all(Array.from({ length: 40 }, () => it.call('effect', { label: 'later' })));
      expect(new Set(later.map(({ kind }) => kind))).toEqual(new Set(['result']));
      expect([it.ledger.calls('early').length, it.ledger.calls('later').length]).toEqual([0, 40]);
      await vi.waitUntil(() => !isAlive(pid), 20_000);
      expect(it.logged).toContainEqual(expect.stringMatching(/is stuck.*It is replaced/));
    },
  );

  test.for([
    ['2025-11-25', false],
    ['2026-07-28', false],
    ['2025-11-25', true],
    ['2026-07-28', true],
  ])(
    'a server that still answers keeps its connection (%s, over HTTP: %s)',
    async ([revision, http], { onTestFinished }) => {
      const it = await start(onTestFinished, { revision, http });
      await it.prepare('effect');
      expect(await it.call('effect', { hold: 'never' }, { timeoutMs: 300 })).toMatchObject({ kind: 'timed_out' });
      expect(await it.call('effect')).toMatchObject({ kind: 'result' });
      expect(it.logged.filter((line) => line.startsWith('Connected'))).toHaveLength(1);
    },
  );

  test("a run's own server is not replaced, since it keeps state, but gets no call while it is stuck", async ({
    onTestFinished,
  }) => {
    const it = await start(onTestFinished, { perRun: true });
    const run = { runId: 'run', namespace: 'default', plan: {} };
    const prepare = () =>
      it.connectors.prepare({ kind: 'tool', server: 'it', tool: 'effect' }, run, new AbortController().signal);
    const { pid } = await freeze(it, await prepare());
    expect(await prepare()).toMatchObject({ kind: 'not_sent', message: expect.stringContaining('is stuck') });
    expect(isAlive(pid)).toBe(true);
  });
});
