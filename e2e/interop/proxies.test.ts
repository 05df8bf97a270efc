import { once } from 'node:events';
import { chmod, writeFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { findOrInstall, isRoot } from '@belay/local-postgres';
import { ADMIN_KEY, createCertificate, createLedger, freePort, startHaproxy, tempDir } from '@belay/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentAt, bearer, request } from '../a2a-peer.ts';
import { connectMcp } from '../mcp-clients.ts';
import { openSession } from '../sockets.ts';
import {
  apiAt,
  chain,
  eventually,
  mcp,
  node,
  projectForTest,
  query,
  startCluster,
  startEmbedded,
  steps,
} from '../stack.ts';
import { startServer } from './software.ts';

async function fromDebian(command, debian, versionFlag) {
  const usualFolders = () => Promise.resolve(['/usr/sbin', '/usr/bin']);
  const program = { title: command, commands: [command], versionFlag, accepts: () => true, usualFolders };
  return join(await findOrInstall({ ...program, packages: { debian, homebrew: command } }, console.error), command);
}

/** Writes the files into a new folder, and starts the program there. */
async function startConfigured(command, args, port, files) {
  const cwd = await tempDir();
  await chmod(cwd, 0o755);
  for (const [name, lines] of Object.entries(files)) await writeFile(join(cwd, name), `${lines.join('\n')}\n`);
  const server = await startServer(command, args, port, { cwd });
  onTestFinished(server.stop);
  return server;
}

describe('tinyproxy', async () => {
  const command = await fromDebian('tinyproxy', 'tinyproxy-bin', '-v');

  test.each([
    ['opens any tunnel', () => []],
    ['opens tunnels only for TLS', (tlsPort) => [`ConnectPort ${tlsPort}`]],
  ])('carries MCP and TLS with a password, when it %s', async (_, rules) => {
    const certificate = await createCertificate('localhost');
    const secure = createServer(certificate, (_request, response) => response.end('paid'));
    await once(secure.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => secure.close().closeAllConnections());
    const [port, tlsPort] = [await freePort(), secure.address().port];
    const proxy = await startConfigured(command, ['-d', '-c', 'tinyproxy.conf'], port, {
      'tinyproxy.conf': [
        'Listen 127.0.0.1',
        `Port ${port}`,
        'Timeout 60',
        'BasicAuth belay secret-of-the-proxy',
        ...rules(tlsPort),
      ],
    });
    const address = `http://belay:secret-of-the-proxy@127.0.0.1:${port}`;
    const { project, ledger } = await projectForTest({
      http: true,
      env: { http_proxy: address, https_proxy: address, no_proxy: '', NODE_EXTRA_CA_CERTS: certificate.file },
      settings: { services: { secure: { url: `https://localhost:${tlsPort}` } } },
    });
    const both = steps('both', mcp('a', 'effect'), { id: 'b', type: 'call', service: 'secure', method: 'pay' });
    await project.write('both.json', both);

    const { stdout, stderr } = await project.run(['run', 'both.json', '--json']);
    expect([JSON.parse(stdout).status, ledger.calls('a').length], stderr).toEqual(['completed', 1]);
    expect(proxy.output).toContain(`CONNECT localhost:${tlsPort}`);
    expect(proxy.output).toMatch(rules(0).length > 0 ? /POST http:\/\/127/ : /CONNECT 127/);

    const wrong = await project.run(['run', 'both.json', '--json'], { http_proxy: address.replace('secret', 'guess') });
    expect([JSON.parse(wrong.stdout).error?.code, ledger.calls('a').length]).toEqual(['proxy_unauthorized', 1]);
  });
});

describe('PgBouncer', async () => {
  const command = await fromDebian('pgbouncer', 'pgbouncer', '--version');

  async function pooled({ url }, mode) {
    const { port: serverPort, username, password } = new URL(url);
    const port = await freePort();
    await startConfigured(command, [...(isRoot() ? ['-u', 'nobody'] : []), 'pgbouncer.ini'], port, {
      'users.txt': [`"${username}" "${decodeURIComponent(password)}"`],
      'pgbouncer.ini': [
        '[databases]',
        `* = host=127.0.0.1 port=${serverPort}`,
        '[pgbouncer]',
        'listen_addr = 127.0.0.1',
        `listen_port = ${port}`,
        'unix_socket_dir =',
        'auth_type = scram-sha-256',
        'auth_file = users.txt',
        'default_pool_size = 72',
        `pool_mode = ${mode}`,
      ],
    });
    return { url: Object.assign(new URL(url), { port }).href };
  }

  const SETTINGS =
    "SELECT name FROM pg_settings WHERE source = 'session' AND name !~* 'encoding|zone|style|application|strings'";
  /** What other clients find in the pooler's sessions. They ask at once, so that each gets another. */
  const leftBehind = async (through) => {
    const probe = `SELECT pg_sleep(0.2), ARRAY(${SETTINGS} UNION SELECT name FROM pg_prepared_statements) AS names`;
    const found = await Promise.all(Array.from({ length: 30 }, () => query(through, probe)));
    return found.flatMap(([{ names }]) => names);
  };

  test('in session mode serves a cluster, in a schema of its own', async () => {
    const { project, database, ledger } = await projectForTest();
    const through = await pooled(database, 'session');
    const { api, ...servers } = await startCluster(project, { DATABASE_URL: `${through.url}?schema=belay` });
    const runs = await Promise.all(['a', 'b', 'c'].map((id) => api.run(chain(node(id, 'effect')))));
    expect([...runs.map(({ status }) => status), ledger.calls('a').length]).toEqual([
      'completed',
      'completed',
      'completed',
      1,
    ]);
    await Promise.all(Object.values(servers).map((server) => server.process.stop()));
    expect(await leftBehind(through)).toEqual([]);
  });

  test.each(['transaction', 'statement'])('in %s mode is refused at start, with nothing changed', async (mode) => {
    const { project, database } = await projectForTest();
    const through = await pooled(database, mode);
    for (const round of ['idle', 'with spare sessions']) {
      const refused = await project.run(['up'], { DATABASE_URL: `${through.url}?schema=belay` });
      expect(refused, round).toMatchObject({ code: 2, stderr: expect.stringContaining('pool_mode=session') });
      expect(await leftBehind(through)).toEqual([]);
    }
    expect(await query(database, "SELECT FROM pg_namespace WHERE nspname = 'belay'")).toEqual([]);
  });
});

describe('HAProxy', () => {
  async function inFrontOf(port, timeout = '60s') {
    const proxy = await startHaproxy([`timeout server ${timeout}`, 'retries 0', `server it 127.0.0.1:${port}`]);
    onTestFinished(proxy.stop);
    return proxy.url;
  }

  test('in front of Belay carries HTTP, events, WebSocket, MCP and A2A', async () => {
    const { project, ledger } = await projectForTest();
    const port = await freePort();
    const url = await inFrontOf(port);
    await project.serve('up', { BELAY_PORT: String(port), BELAY_PUBLIC_URL: url });
    const api = apiAt(url);
    await api.ok('POST', '/workflows', { ...chain(node('a', 'effect')), id: 'pay' });

    const { id } = await api.ok('POST', '/runs', { workflow_id: 'pay' });
    expect(await api.ok('GET', `/runs/${id}/events`)).toContain('"status":"completed"');
    expect(await (await openSession(url, 'one', { workflow_id: 'pay' })).closeCode).toBe(1000);
    expect(await (await connectMcp({ url, key: ADMIN_KEY })).call('run_pay')).toMatchObject({ status: 'completed' });
    expect((await agentAt(url, bearer(ADMIN_KEY)).send(request('run_pay'))).status.state).toBe('TASK_STATE_COMPLETED');
    expect(ledger.calls('a')).toHaveLength(4);
  });

  test('in front of a tool, its 504 is an unknown outcome, and the call is not made again', async () => {
    const behind = createLedger();
    onTestFinished(() => behind.dispose());
    const url = await inFrontOf((await behind.serve()).port, '1s');
    const { project } = await projectForTest({ settings: { mcp_servers: { ledger: { url: `${url}/mcp` } } } });
    const { api } = await startEmbedded(project);
    const { id } = await api.launch(
      steps('slow', mcp('a', 'effect', { hold: 'never' }, { retries: 2, retry_delay: 0 })),
    );
    await eventually(async () => expect(await api.items(id)).toMatchObject([{ kind: 'unknown_outcome' }]));
    expect(behind.calls('a')).toHaveLength(1);
  });
});
