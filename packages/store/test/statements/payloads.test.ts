import { expect, test } from 'vitest';
import { commit, openItem } from '../support/commits.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal, runs, items } = db.store;

test.each([
  ['NUL', String.raw`{"a\u0000":"b\u0000"}`],
  ['a lone surrogate', String.raw`["\ud800","\udfff","😀"]`],
  ['a key named __proto__', '{"__proto__":{"polluted":true}}'],
  ['the order of keys', '{"zebra":1,"b":2,"aa":3}'],
  ["the punctuation of Postgres's arrays", String.raw`["{a,\"b\"}","\\","NULL","\n"]`],
])('%s survives in every payload', async (_, text) => {
  const [lease] = await journal.claim([await db.createRun({ input: text })], 60_000);
  const run = lease!;
  const item = { ...openItem(), request: text };
  const entry = { events: text, records: text, firstStep: 1, lastStep: 1 };
  await journal.append([commit(run, { snapshot: text, opened: [item] })]);
  await journal.append([commit(run, { afterSeq: 1, entry })]);
  const answer = { type: 'item_answered', path: '', item: 1, output: JSON.parse(text), by: 'ann', at: 0 } as const;
  await journal.signal(run, answer, { id: item.id, status: 'completed', output: text, by: 'ann' });

  expect(await journal.load(run)).toEqual({ snapshot: text, entries: [{ events: text, records: text }] });
  expect(JSON.stringify(await journal.readInbox(run, 0))).toContain(text);
  expect(await items.read('default', item.id)).toMatchObject({ request: text, output: text });
  await journal.append([commit(run, { afterSeq: 2, release: { kind: 'end', output: text, error: text } })]);
  expect(await runs.readLatest(run)).toMatchObject({
    run: { input: text, output: text, error: text },
    records: ['[]', text, '[]'],
  });
});
