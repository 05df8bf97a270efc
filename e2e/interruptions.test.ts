import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { connect, createServer as createSocketServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { freePort } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { apiAt, chain, eventually, node, projectForTest, query } from './stack.ts';

/** A way to the database that holds its connections until it is opened, which keeps a command in its start-up. */
async function slowWayTo(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const opened = Promise.withResolvers<void>();
  const proxy = createSocketServer((socket) => {
    socket.on('error', () => undefined);
    // A session that is left half open would hold up every DROP DATABASE on the server for a minute.
    void opened.promise.then(() => pipeline(socket, connect(target), socket)).catch(() => undefined);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void proxy.close());
  await once(proxy, 'listening');
  url.port = String((proxy.address() as { port: number }).port);
  return { url: url.href, reached: once(proxy, 'connection'), open: opened.resolve };
}

test('Ctrl-C during the start-up launches and approves nothing', async () => {
  const { project, ledger, database } = await projectForTest();
  await project.write('gated.json', chain(node('gated', 'effect', {}, { requires_approval: true })));
  const waiting = await project.run(['run', 'gated.json']);
  const [, item] = /belay items approve (\S+)/.exec(waiting.stderr)!;

  await Promise.all(
    ['run gated.json', 'up --run gated.json', `items approve ${item}`].map(async (words) => {
      const way = await slowWayTo(database.url);
      const command = project.spawn(words.split(' '), { DATABASE_URL: way.url });
      await way.reached;
      command.signal('SIGINT');
      way.open();
      expect(await command.finished).toMatchObject({ code: 130, stderr: expect.stringContaining('Interrupted') });
    }),
  );

  expect(await query(database, 'SELECT status FROM runs')).toEqual([{ status: 'waiting' }]);
  expect(ledger.calls()).toEqual([]);
});

test('a second Ctrl-C stops the private Postgres too', async () => {
  const { project, ledger } = await projectForTest({ env: { DATABASE_URL: undefined } });
  await project.write('held.json', chain(node('held', 'effect', { hold: 'never' })));
  const up = project.spawn(['up', '--run', 'held.json']);
  await eventually(() => expect(ledger.calls('held')).toHaveLength(1));
  const port = Number(await readFile(join(project.dir, '.belay/postgres/port'), 'utf8'));

  up.signal('SIGINT');
  await up.printed(/Ctrl-C again/);

  expect(await up.stop('SIGINT')).toMatchObject({ code: 130, stderr: expect.stringMatching(/Stopped at once.*\n$/) });
  await expect(once(connect(port, '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
});

test('run names its run at once, and says when its server goes and comes back', async () => {
  const { project, ledger } = await projectForTest({ env: { BELAY_PORT: String(await freePort()) } });
  const server = await project.serve('up');
  await project.write('held.json', chain(node('held', 'read', { hold: 'gate' })));
  const run = project.spawn(['run', 'held.json']);
  const [, id] = await run.printed(/Run (\S+) started/);
  await eventually(() => expect(ledger.calls('held')).toHaveLength(1));

  await server.process.stop('SIGKILL');
  await run.printed(/does not answer/);
  ledger.release('gate');
  await project.serve('up');

  expect(await run.finished).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(`The server is back[^]*Run ${id} completed`),
  });
});

test("a second server on one home hides nothing, and a killed one's address is not used", async () => {
  const { project } = await projectForTest();
  const first = await project.serve('up');
  const second = await project.serve('up');
  expect(second.process.stderr).toContain(`already serves .belay at ${first.url}`);
  await second.process.stop();
  await project.write('one.json', chain(node('one', 'effect')));
  const { stdout } = await project.run(['run', 'one.json', '--detach']);
  expect((await apiAt(first.url).settled(stdout.trim())).status).toBe('completed');

  await first.process.stop('SIGKILL');
  const asked = [];
  const successor = createServer((request, response) => {
    asked.push(request.url);
    response.end('{"status":"ok"}');
  }).listen(Number(new URL(first.url).port), '127.0.0.1');
  onTestFinished(() => void successor.close());

  expect((await project.run(['runs', 'list'])).stdout).toContain(stdout.trim());
  expect(asked).toEqual([]);
});
