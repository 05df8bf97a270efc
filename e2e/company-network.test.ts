import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import {
  ADMIN_KEY,
  createCertificate,
  freePort,
  serveOnLoopback,
  startModelMock,
  startTraceCollector,
} from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { serveCountingPeers } from './counting-peers.ts';
import { startIssuer } from './issuer.ts';
import {
  apiAt,
  chain,
  dump,
  eventually,
  node,
  projectForTest,
  query,
  stackForFile,
  startCluster,
  steps,
} from './stack.ts';

const PASSWORD = 'pass/word-of-the-proxy';

/**
 * A forward proxy, to which alone the names `*.test` mean this machine. Like Squid as it is shipped, it refuses some
 * tunnels: here those to `plain.test`. It takes no password for `locked.test` or `barred.test`, and like tinyproxy answers a wrong one with 401.
 */
async function startProxy() {
  const seen = [];
  const statusFor = (request, { hostname }) => {
    const isKnown = request.headers['proxy-authorization'] === `Basic ${btoa(`belay:${PASSWORD}`)}`;
    if (hostname === 'locked.test') return 407;
    if (hostname === 'barred.test') return 401;
    if (!isKnown) return 401;
    seen.push(`${request.method} ${hostname}`);
    return request.method === 'CONNECT' && hostname === 'plain.test' ? 403 : 200;
  };
  const server = createServer((request, response) => {
    const url = new URL(request.url);
    const status = statusFor(request, url);
    if (status !== 200) return response.writeHead(status, { 'www-authenticate': 'Basic realm="proxy"' }).end();
    const { method, headers } = request;
    const onward = forward(Object.assign(url, { hostname: '127.0.0.1' }), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    const url = new URL(`tcp://${request.url}`);
    const answer = (status) => `HTTP/1.1 ${status} -\r\n\r\n`;
    const status = statusFor(request, url);
    if (status !== 200) return socket.end(answer(status));
    const onward = connect(Number(url.port), '127.0.0.1', () => {
      socket.write(answer(200));
      socket.pipe(onward).pipe(socket);
    });
    onward.on('error', () => socket.end(answer(503)));
    socket.on('error', () => onward.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());
  return { url: `http://belay:${encodeURIComponent(PASSWORD)}@127.0.0.1:${server.address().port}`, seen };
}

describe('behind a forward proxy', async () => {
  const named = (name, url) => url.replace('127.0.0.1', `${name}.test`);
  const [proxy, peers, model, collector, issuer, certificate] = await Promise.all([
    startProxy(),
    serveCountingPeers(),
    startModelMock(),
    startTraceCollector(),
    startIssuer(),
    createCertificate('secure.test'),
  ]);
  const notices = [];
  const hook = await serveOnLoopback((request, response) => response.end(void notices.push(request.headers)));
  const secure = createTlsServer(certificate, (request, response) =>
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ headers: request.headers, keys: issuer.state.keys.map(({ jwk }) => jwk) })),
  );
  await once(secure.listen(0, '127.0.0.1'), 'listening');
  afterAll(async () => {
    for (const server of [peers, collector, issuer, hook]) server.close();
    secure.close().closeAllConnections();
    await model.close();
  });

  const env = { http_proxy: proxy.url, https_proxy: proxy.url, no_proxy: 'example.com, 127.0.0.2/31' };
  const direct = await serveCountingPeers();
  afterAll(direct.close);
  const { api, project, database, server } = await stackForFile({
    env: {
      ...env,
      no_proxy: `${env.no_proxy},${new URL(direct.url).host}`,
      NODE_EXTRA_CA_CERTS: certificate.file,
      OTEL_EXPORTER_OTLP_ENDPOINT: named('traces', collector.url),
      OTEL_BSP_SCHEDULE_DELAY: '50',
    },
    settings: {
      mcp_servers: { bank: { url: named('mcp', `${peers.url}/mcp`) } },
      services: {
        plain: { url: named('plain', peers.url) },
        locked: { url: named('locked', peers.url) },
        barred: { url: named('barred', peers.url) },
        direct: { url: direct.url },
        down: { url: `http://down.test:${await freePort()}` },
        secure: { url: `https://secure.test:${secure.address().port}` },
        impostor: { url: `https://impostor.test:${secure.address().port}` },
      },
      a2a_agents: { bank: { url: named('agent', peers.url) } },
      models: {
        default: 'mock/small',
        providers: { mock: { ...model.settings.providers.mock, base_url: named('model', `${model.url}/v1`) } },
      },
      notices: {
        ops: { url: named('notices', hook.url), secret: `whsec_${btoa('a secret of thirty-two characters')}` },
      },
      auth: {
        oidc: { issuer: issuer.url, audience: 'belay', jwks_url: `https://secure.test:${secure.address().port}/keys` },
      },
      allow: { hosts: ['inner.test', 'localhost'] },
    },
  });
  const call = (service, tag = service) => ({ id: service, type: 'call', service, method: 'pay', input: { tag } });
  /** Launches a workflow whose call cannot be sent, and gives its events until it has been tried once. */
  const unsent = async (workflow) => {
    const { id } = await api.launch(workflow);
    await eventually(async () => expect((await api.ok('GET', `/runs/${id}`)).steps[0].attempts).toBeGreaterThan(1));
    await api.ok('POST', `/runs/${id}/cancel`);
    return api.ok('GET', `/runs/${id}/events`);
  };

  test('servers, agents, models, notices and traces are all reached through it', async () => {
    const run = await api.run(
      steps(
        'all',
        { id: 'mcp', type: 'mcp', server: 'bank', tool: 'pay', arguments: { tag: 'mcp' } },
        { id: 'agent', type: 'a2a', agent: 'bank', input: { tag: 'agent' } },
        { id: 'model', type: 'mcp', server: 'agent', tool: 'code', arguments: { spec: 'Greet', language: 'sh' } },
        { id: 'ask', type: 'approval', prompt: 'Go?' },
      ),
    );
    expect(run).toMatchObject({ status: 'waiting', error: null });
    await eventually(() => expect([notices.length, collector.exports.length > 0]).toEqual([1, true]));
    const hosts = ['mcp', 'agent', 'model', 'notices'].map((name) => `CONNECT ${name}.test`);
    expect(proxy.seen).toEqual(expect.arrayContaining([...hosts, 'POST traces.test']));
  });

  test("so are an issuer's keys, and the server at BELAY_URL", async () => {
    proxy.seen.length = 0;
    expect((await apiAt(api.url, issuer.token()).send('GET', '/runs')).status).toBe(200);
    expect(proxy.seen).toContain('CONNECT secure.test');
    const listed = await project.run(['runs', 'list'], {
      BELAY_URL: named('belay', api.url),
      BELAY_API_KEY: ADMIN_KEY,
    });
    expect([listed.code, listed.stderr, proxy.seen.includes('GET belay.test')]).toEqual([0, '', true]);
  });

  test('a command says when the password is wrong, and does not go round an address that it cannot read', async () => {
    const remote = { BELAY_URL: api.url, BELAY_API_KEY: ADMIN_KEY };
    const wrong = proxy.url.replace('pass', 'guess');
    const found = await Promise.all([
      project.run(['runs', 'list'], { ...remote, http_proxy: wrong }),
      project.run(['runs', 'list'], { ...remote, http_proxy: proxy.url.replace('pass', '12#') }),
    ]);
    expect(found).toMatchObject([
      { code: 2, stderr: expect.stringContaining('refused the user and the password') },
      { code: 2, stderr: expect.stringContaining('In a password, write') },
    ]);
  });

  test('plain HTTP is handed over where it opens no tunnel, and NO_PROXY goes round it', async () => {
    proxy.seen.length = 0;
    expect(await api.run(steps('two', call('plain'), call('direct')))).toMatchObject({ status: 'completed' });
    expect([peers.effects.get('plain'), direct.effects.get('direct')]).toEqual([1, 1]);
    expect(proxy.seen.filter((line) => !line.includes('traces'))).toEqual(['CONNECT plain.test', 'POST plain.test']);
  });

  test("TLS goes to the server itself, which must have the right certificate and never sees the proxy's password", async () => {
    const { output } = await api.run(steps('tls', { ...call('secure'), output: 'got' }));
    expect(Object.keys(output.got.headers)).toEqual(expect.not.arrayContaining(['proxy-authorization']));
    expect(await unsent(steps('tls', call('impostor')))).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
  });

  test('a tunnel that cannot be opened is no unknown outcome, and a wrong password is named', async () => {
    expect(await unsent(steps('down', call('down')))).toContain('answered HTTP 503');
    for (const service of ['locked', 'barred'])
      expect((await api.run(steps(service, call(service)))).error).toMatchObject({ code: 'proxy_unauthorized' });
    expect((await dump(database)) + server.process.stderr).not.toContain('word-of-the-proxy');
  });

  test("a workflow's own server is reached at the address that Belay has checked, and never by the proxy's idea of its name", async () => {
    const own = (url) => ({
      ...steps('own', { id: 'a', type: 'mcp', server: 'own', tool: 'pay', arguments: { tag: url } }),
      mcp_servers: { own: { url: `${url}/mcp` } },
    });
    proxy.seen.length = 0;
    expect(await unsent(own(named('inner', peers.url)))).toContain('Belay must resolve the name itself');
    expect(await api.run(own(peers.url.replace('127.0.0.1', 'localhost')))).toMatchObject({ status: 'completed' });
    expect(proxy.seen.join()).not.toMatch(/inner|localhost/);
  });

  test('a SOCKS proxy is refused, and is not gone round', async () => {
    const refused = await project.run(['worker'], { https_proxy: 'socks5://127.0.0.1:1080' });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('https_proxy must be the address of') });
  });
});

test.each([
  ['?schema=', 'schema=belay', false],
  ['search_path', 'options=-c%20search_path%3Dbelay,public', true],
])(
  'with %s, a cluster works as a user who may touch one schema, beside tables of the same names',
  async (_, part, redis) => {
    const { project, database, ledger } = await projectForTest({ redis });
    const role = new URL(database.url).pathname.slice(1);
    await query(
      database,
      `CREATE ROLE ${role} LOGIN PASSWORD 'a-password'; CREATE SCHEMA belay AUTHORIZATION ${role};
     CREATE TABLE public.runs (theirs text); CREATE TABLE public.api_keys (theirs text)`,
    );
    const url = Object.assign(new URL(database.url), { username: role, password: 'a-password', search: part }).href;
    const { api } = await startCluster(project, { DATABASE_URL: url });

    const { key } = await api.ok('POST', '/keys', { name: 'tester', scopes: ['run', 'read', 'write'] });
    expect(await apiAt(api.url, key).run(chain(node('a', 'effect')))).toMatchObject({ status: 'completed' });
    expect([(await api.ok('GET', '/runs')).length, ledger.calls('a').length]).toEqual([1, 1]);
    expect(await query(database, `SELECT DISTINCT schemaname FROM pg_tables WHERE tableowner = '${role}'`)).toEqual([
      { schemaname: 'belay' },
    ]);
  },
);
