import { chown, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createCertificate, createDatabase, startPostgres } from '@belay/testkit';
import pg from 'pg';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { readDatabaseUrl } from '../src/database-url.ts';
import { openStore } from '../src/open-store.ts';
import { until } from './support/until.ts';

async function sql(url, text) {
  const client = await new pg.Client(url).connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** Opens and uses a store. Gives what `observe` sees meanwhile, or the reason for a refusal. */
async function outcomeOf(url, observe) {
  try {
    const store = await openStore(url);
    await Promise.all([store.ping(), store.keys.list('default', { limit: 1 })]);
    return await observe().finally(() => store.close());
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
}

describe('sslmode', async () => {
  const server = await startPostgres({ fsync: 'off' });
  afterAll(() => server.stop());
  const [own, other] = await Promise.all([createCertificate('localhost'), createCertificate('localhost')]);
  const [{ data_directory: data }] = await sql(server.url, 'SHOW data_directory');
  const { uid, gid } = await stat(data);
  const reconfigure = async (ssl, kind) => {
    const files = { 'server.crt': own.cert, 'server.key': own.key, 'pg_hba.conf': `${kind} all all 127.0.0.1/32 md5` };
    for (const [name, text] of Object.entries(files)) {
      await writeFile(join(data, name), text, { mode: 0o600 });
      await chown(join(data, name), uid, gid);
    }
    await admin.query(`ALTER SYSTEM SET ssl = ${ssl}`);
    const loaded = async () => (await admin.query('SELECT pg_conf_load_time()::text AS at')).rows[0].at;
    const before = await loaded();
    await admin.query('SELECT pg_reload_conf()');
    await until(async () => (await loaded()) !== before);
  };
  const admin = await new pg.Client(server.url).connect();
  afterAll(() => admin.end());

  let tries = 0;
  const connectWith = (query, host = '127.0.0.1') => {
    const name = `try${tries++}`;
    return outcomeOf(`${server.url.replace('127.0.0.1', host)}?application_name=${name}&${query}`, async () => {
      const used = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = $1`;
      return (await admin.query(used, [name])).rows.map(({ ssl }) => (ssl ? 'TLS' : 'plain')).join();
    });
  };
  const refusal = (words) => expect.stringMatching(new RegExp(`^bad_settings: .*${words}`));

  test('on a server without TLS, only the modes that demand it are refused', async () => {
    expect([await connectWith(''), await connectWith('sslmode=prefer'), await connectWith('sslmode=require')]).toEqual([
      'plain',
      'plain',
      refusal('does not support SSL.*sslmode'),
    ]);
  });

  test('on a server with a certificate of its own, each mode checks what psql checks', async () => {
    await reconfigure('on', 'host');
    for (const [query, expected, host] of [
      ['', 'TLS'],
      ['sslmode=disable', 'plain'],
      ['sslmode=allow', 'plain'],
      ['sslmode=require', 'TLS'],
      [`sslmode=require&sslrootcert=${other.file}`, refusal('certificate')],
      ['sslmode=verify-ca', refusal('needs the certificate of your CA')],
      [`sslmode=verify-ca&sslrootcert=${own.file}`, 'TLS'],
      [`sslmode=verify-ca&sslrootcert=${other.file}`, refusal('certificate')],
      [`sslmode=verify-full&sslrootcert=${own.file}`, refusal('does not match')],
      [`sslmode=verify-full&sslrootcert=${own.file}`, 'TLS', 'localhost'],
      ['sslmode=verify-full', refusal('self-signed'), 'localhost'],
      ['sslMode=verify-full', refusal('Did you mean "sslmode"')],
      ['ssl_mode=verify-full', refusal('Did you mean "sslmode"')],
      ['sslaccept=strict', refusal('Write sslmode=verify-full')],
      ['sslmode=require&channel_binding=require&connection_limit=5&sslsni=1', 'TLS'],
      ['sslmode=required', refusal('is not one of')],
      ['sslrootcert=/no/such.pem', refusal('/no/such.pem cannot be read')],
    ])
      expect([query, await connectWith(query, host)]).toEqual([query, expected]);
  });

  test('"allow" and "prefer" take the other way if the server refuses the first', async () => {
    await reconfigure('on', 'hostssl');
    expect([await connectWith('sslmode=allow'), await connectWith('sslmode=disable')]).toEqual([
      'TLS',
      refusal('no encryption'),
    ]);
    await reconfigure('on', 'hostnossl');
    expect(await connectWith('sslmode=prefer')).toBe('plain');
  });
});

describe('the schema', () => {
  async function databaseWith(statements) {
    const database = await createDatabase();
    onTestFinished(() => database.drop());
    await sql(database.url, statements);
    const homes = async () =>
      (await sql(database.url, "SELECT schemaname FROM pg_tables WHERE tablename = 'installation'"))
        .map(({ schemaname }) => schemaname)
        .join();
    return (query) => outcomeOf(`${database.url}?${query}`, homes);
  }

  test.each([
    ['schema=Jobs%20%22EU%22', 'Jobs "EU"'],
    ['search_path=missing,own,public', 'own'],
    ['options=-c%20search_path%3Down', 'own'],
    ['search_path=missing', expect.stringContaining('bad_settings: No schema of the search_path (missing)')],
    ['', expect.stringMatching(/^bad_settings: .*"runs" already exists.*\?schema=belay/)],
  ])('with ?%s beside a table of the same name as one of ours', async (query, expected) => {
    const open = await databaseWith('CREATE SCHEMA own; CREATE TABLE public.runs (theirs text)');
    expect(await open(query)).toEqual(expected);
  });

  test('a missing password and a schema that may not be created are each named', async () => {
    const database = await createDatabase();
    onTestFinished(() => database.drop());
    const role = new URL(database.url).pathname.slice(1);
    await sql(database.url, `CREATE ROLE ${role} LOGIN PASSWORD 'a-password'`);
    const as = (password) => `${Object.assign(new URL(database.url), { username: role, password }).href}?schema=nope`;
    expect(await outcomeOf(as(''), () => {})).toMatch(/^bad_settings: .*it wants a password/);
    expect(await outcomeOf(as('a-password'), () => {})).toContain('The schema "nope" does not exist');
  });

  test('two installations share a database, each in its own', async () => {
    const open = await databaseWith('');
    expect([await open(''), await open('schema=second')]).toEqual(['public', 'public,second']);
  });
});

test.each([
  'postgres://me:hun/ter2@db/belay',
  'postgres://me:12/hunter2@db/belay',
  'postgres://me:12?hunter2@db/belay',
  'postgres://me:hunter2@a:1,b:2/belay',
])('%s is refused with the right form, and is not quoted', async (url) => {
  expect(await outcomeOf(url, () => {})).toMatch(/^bad_settings: DATABASE_URL cannot be used. It is not of(?!.*hun)/);
});

test('a plus in sslpassword stays one', () => {
  expect(readDatabaseUrl('postgres://db/belay?sslpassword=a+b%20c', {}).ssl[0].passphrase).toBe('a+b c');
});
