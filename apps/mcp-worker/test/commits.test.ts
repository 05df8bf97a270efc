import { startPostgres } from '@belay/testkit';
import { BelayError, type Block } from '@belay/workflow-model';
import { expect, onTestFinished, test, vi } from 'vitest';
import { recording } from '../../../packages/store/test/support/commits.ts';
import { pause } from '../../../packages/store/test/support/pause.ts';
import { ask, call, sequence } from '../../../packages/store/test/support/plans.ts';
import { lockRun, untilBlocked } from '../../../packages/store/test/support/races.ts';
import { ledgerForFile, startStack } from './stack.ts';

const ledger = await ledgerForFile();

test("a call's result and the next call's intent share a commit", async () => {
  const stack = await startStack(ledger);
  await ledger.connector.listTools('ledger', 'default');
  stack.startWorker();
  const run = await stack.launch(sequence(call('one'), call('two'), call('three')));
  expect(await stack.ending(run)).toMatchObject({ status: 'completed', output: { label: 'three', count: 1 } });
  const entries = await stack.rowsIn('journal', run);
  expect(entries.map(({ events }) => JSON.parse(events).map(({ type }: { type: string }) => type))).toEqual([
    ['started', 'call_prepared'],
    ['call_result', 'call_prepared'],
    ['call_result', 'call_prepared'],
    ['call_result'],
  ]);
  expect(ledger.calls('two')).toMatchObject([{ key: `${run.runId}/two` }]);
});

test('a call is not sent until its intent is committed', async () => {
  const stack = await startStack(ledger);
  const intent = pause(stack.journal, 'append', 'request', recording('call_prepared'));
  stack.startWorker({ store: intent.store });
  const run = await stack.launch(call('early'));
  await intent.reached;

  // Another worker's whole run, through the same server, gives a call that had been sent the time to arrive.
  stack.startWorker();
  await stack.ending(await stack.launch(call('witness')));
  expect(ledger.calls('early')).toEqual([]);
  intent.resume();
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
});

test.each([
  ['one of its entries', `NEW.records LIKE '%poison%'`],
  ['all of its entries', 'true'],
])('a run fails alone when the journal refuses %s', async (_, condition) => {
  const stack = await startStack(ledger);
  const first = pause(stack.journal, 'append', 'request');
  const batches: string[][] = [];
  const append: typeof stack.journal.append = (commits) => {
    batches.push(commits.map(({ runId }) => runId));
    return first.store.append(commits);
  };
  const worker = stack.startWorker({ store: { ...stack.journal, append } });
  const opener = await stack.launch(call('opener'));
  await first.reached;

  // These gather behind the flush in flight, and so share the next.
  const [bad, good] = [await stack.launch(call('poison')), await stack.launch(call('healthy'))];
  await stack.pool.query(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Bad row'; END $$;
    CREATE TRIGGER refuse BEFORE INSERT ON journal FOR EACH ROW
    WHEN (NEW.run_id = '${bad.runId}' AND ${condition}) EXECUTE FUNCTION refuse()`);
  await Promise.all([worker.take(bad), worker.take(good)]);
  first.resume();

  const error = { code: 'internal_error', message: expect.stringContaining('Bad row') };
  expect(await stack.ending(bad)).toMatchObject({ status: 'failed', error });
  for (const run of [opener, good]) expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(batches).toContainEqual(expect.arrayContaining([bad.runId, good.runId]));
  expect(ledger.calls('poison')).toEqual([]);
});

test('a run loses nothing when the reply to each of its commits is lost', async () => {
  const stack = await startStack(ledger);
  let sent = 0;
  const append: typeof stack.journal.append = async (commits) => {
    const results = await stack.journal.append(commits);
    if (++sent % 2 === 1) throw new BelayError('database_unavailable', 'The connection broke.');
    return results;
  };
  stack.startWorker({ store: { ...stack.journal, append } });
  const run = await stack.launch(sequence(call('unheard'), ask('question'), call('unheard-too')));
  await stack.untilState(run, 'parked');
  await stack.answer(run, await stack.untilItem(run), 'yes');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect((await stack.records(run)).filter(({ type }) => type === 'step_ended')).toHaveLength(3);
  expect([ledger.calls('unheard').length, ledger.calls('unheard-too').length]).toEqual([1, 1]);
});

test('a crash of Postgres while a result is being written loses nothing and repeats nothing', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const stack = await startStack(ledger, postgres.url);
  stack.startWorker();
  const run = await stack.launch(sequence(call('before', { hold: 'crash' }), call('after')));
  await ledger.untilCalled('before');
  await lockRun(stack, run);
  ledger.release('crash');
  await untilBlocked(stack, 1);
  await postgres.restart();

  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect([ledger.calls('before').length, ledger.calls('after').length]).toEqual([1, 1]);
  expect(await stack.rowsIn('work_items', run)).toEqual([]);
});

test.each([
  { when: 'as it went on', bytes: 800_000, entriesAfter: true },
  { when: 'as it parked', bytes: 60_000, entriesAfter: false },
])(
  'a long run is resumed from the snapshot taken $when, without the entries before it',
  async ({ bytes, entriesAfter }) => {
    const stack = await startStack(ledger);
    stack.startWorker();
    const [first, last] = [`kept-${bytes}`, `small-${bytes}`];
    const kept: Block = { ...call(first, { value: 'remembered' }), output: 'kept' };
    const bulk = ['a', 'b', 'c'].map((id) => call(id, { value: bytes }, 'large'));
    const value = {
      kind: 'reference',
      root: { kind: 'variable', name: 'kept' },
      path: ['value'],
      missing: 'error',
    } as const;
    const end: Block = { kind: 'end', id: 'end', outcome: { kind: 'value', value } };
    const run = await stack.launch(sequence(kept, ...bulk, call(last), ask('question'), end));
    await stack.untilState(run, 'parked');

    const [snapshot] = await stack.rowsIn('snapshots', run);
    expect(snapshot.seq < (await stack.row(run)).journal_seq).toBe(entriesAfter);
    await stack.sql('DELETE FROM journal WHERE seq <= $1', snapshot.seq);
    await stack.answer(run, await stack.untilItem(run), 'yes');
    expect(await stack.ending(run)).toMatchObject({ status: 'completed', output: 'remembered' });
    expect([ledger.calls(first).length, ledger.calls(last).length]).toEqual([1, 1]);
  },
);

test('secrets reach the tool, are masked in its results and errors, and are in no table', async () => {
  const stack = await startStack(ledger);
  const [token, configured] = ['token-from-the-environment', 'token-from-the-settings'];
  vi.stubEnv('TOKEN', token);
  onTestFinished(() => vi.unstubAllEnvs());
  stack.startWorker({ secrets: [configured] });
  const withToken = (block: ReturnType<typeof call>): Block => ({
    ...block,
    arguments: { kind: 'object', fields: [['value', { kind: 'env', name: 'TOKEN' }]] },
  });
  const run = await stack.launch(
    sequence(withToken(call('echo', {}, 'echo')), ask('question'), withToken(call('decline', {}, 'decline'))),
    ['TOKEN'],
  );
  const item = await stack.untilItem(run);
  await stack.answer(run, item, 'yes');

  const error = { message: expect.stringContaining('[secret:TOKEN]') };
  expect(await stack.ending(run)).toMatchObject({ status: 'failed', error });
  expect(await stack.records(run)).toContainEqual(expect.objectContaining({ output: { value: '[secret:TOKEN]' } }));
  expect(ledger.calls().filter((entry) => entry.arguments.value === token)).toHaveLength(2);
  const tables = await stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const everything = JSON.stringify(await Promise.all(tables.map(({ tablename }) => stack.sql(`TABLE ${tablename}`))));
  expect(everything).toContain('${env:TOKEN}');
  expect(everything).not.toContain(token);

  const leaky = await stack.launch(call('leaky', { value: `Bearer ${configured}` }));
  expect(await stack.ending(leaky)).toMatchObject({ output: { value: 'Bearer [secret]' } });
});

test('a bus listener that throws stops no commit', async () => {
  const stack = await startStack(ledger);
  stack.bus.subscribe(() => {
    throw new Error('A broken listener');
  });
  stack.startWorker();
  for (const label of ['heard-first', 'heard-second'])
    expect(await stack.ending(await stack.launch(call(label)))).toMatchObject({ status: 'completed' });
});

test("a fault in one run's driver after a commit fails that run, and the next run is committed", async () => {
  const stack = await startStack(ledger);
  const broken = vi.fn().mockImplementationOnce(() => {
    throw new Error('A broken observer');
  });
  const watch = { committed: broken, end: () => undefined };
  stack.startWorker({ telemetry: { watchLease: () => watch, watchCall: () => watch } });
  expect(await stack.ending(await stack.launch(call('observed')))).toMatchObject({ error: { code: 'internal_error' } });
  expect(await stack.ending(await stack.launch(call('unharmed')))).toMatchObject({ status: 'completed' });
  expect(ledger.calls('observed')).toEqual([]);
});
