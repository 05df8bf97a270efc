import { expect, test } from 'vitest';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { credentials } = db.store;
const [A, B, C] = ['a', 'b', 'c'].map((digit) => digit.repeat(12));
const under = (id) => (stored) => `enc1.${id}.${stored.split('.').at(-1)}`;
const addConfigs = (prefix, count) =>
  db.sql(
    `INSERT INTO push_configs (task_id, id, namespace, config)
     SELECT gen_random_uuid(), n, 'default', $1::text || n FROM generate_series(1, $2::int) n`,
    prefix,
    count,
  );

test('every value of a key is rewritten, apart from a row that another process is writing', async () => {
  await addConfigs(`enc1.${A}.`, 450);
  await db.sql(
    "INSERT INTO deliveries (namespace, channel, notice, url, headers, body) VALUES ('d', 'c', 'n', '', '{}', '')",
  );
  expect(await credentials.keyIds()).toEqual([A]);
  const writer = await db.pool.connect();
  await writer.query(`BEGIN; UPDATE push_configs SET config = 'enc1.${A}.newer' WHERE id = '7'`);
  expect(await credentials.rewrite(A, under(B))).toBe(449);
  await writer.query('COMMIT').finally(() => writer.release());
  expect(await credentials.keyIds()).toEqual([A, B]);
  expect(await credentials.rewrite(A, under(B))).toBe(1);
  expect(await db.sql(`SELECT config FROM push_configs WHERE config <> 'enc1.${B}.' || id`)).toEqual([
    { config: `enc1.${B}.newer` },
  ]);
});

test("discarding a key erases only that key's values", async () => {
  await db.sql('TRUNCATE push_configs');
  await Promise.all([addConfigs(`enc1.${B}.`, 2), addConfigs(`enc1.${C}.`, 3), addConfigs('clear', 4)]);
  await db.sql(`INSERT INTO signing_keys (id, public_key, private_key) VALUES ('k', 'public', 'enc1.${C}.x')`);
  await credentials.discard(C);
  await credentials.discard('');
  expect(await credentials.count()).toEqual([
    { kind: 'push configurations', keyId: '', count: 4 },
    { kind: 'push configurations', keyId: B, count: 2 },
  ]);
  expect(await db.sql('SELECT public_key, private_key FROM signing_keys')).toEqual([
    { public_key: 'public', private_key: null },
  ]);
});
