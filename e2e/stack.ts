import { ADMIN_KEY, createDatabase, createLedger, Project, sharedRedisUrl } from '@belay/testkit';
import pg from 'pg';
import { afterAll, onTestFinished, vi } from 'vitest';

/** Calls the API as any HTTP client would. A text or binary body is sent as it is, and anything else as JSON. */
export function apiAt(url, key = ADMIN_KEY) {
  const send = async (method, path, body?, headers = {}) => {
    const raw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(url + path, {
      method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(!raw && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: raw ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.match(/[/+]json/);
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
  };
  const ok = async (...request: Parameters<typeof send>) => {
    const { status, body, text } = await send(...request);
    if (status >= 300) throw new Error(`${request[0]} ${request[1]} gave ${status}: ${text}`);
    return body;
  };
  return {
    url,
    send,
    ok,
    launch: (workflow, input?) => ok('POST', '/runs', { workflow, input }),
    run: (workflow, input?) => ok('POST', '/runs?wait=50', { workflow, input }),
    settled: (id) => ok('GET', `/runs/${id}?wait=50`),
    items: (id, status = 'open') => ok('GET', `/work-items?run_id=${id}&status=${status}`),
    answer: (item, output) => send('POST', `/work-items/${item.id}/complete`, { output }),
  };
}

/** A project with a database of its own and the ledger as the server `ledger`. The caller disposes of it. */
export async function openProject({ settings = {}, env = {}, redis = false, http = false } = {}) {
  const [database, ledger] = [await createDatabase(), createLedger()];
  const server = http ? { url: (await ledger.serve()).url } : ledger.stdio;
  const given = typeof settings === 'function' ? settings(server) : settings;
  const project = await Project.create(
    { worker: { lease: 2 }, ...given, mcp_servers: { ledger: server, ...given.mcp_servers } },
    { DATABASE_URL: database.url, REDIS_URL: redis ? sharedRedisUrl() : undefined, BELAY_ADMIN_KEY: ADMIN_KEY, ...env },
  );
  const dispose = async () => {
    await project.dispose();
    await Promise.all([ledger.dispose(), database.drop()]);
  };
  return { project, ledger, database, dispose };
}

/** The same, disposed of when the test ends. */
export async function projectForTest(options?: Parameters<typeof openProject>[0]) {
  const opened = await openProject(options);
  onTestFinished(opened.dispose);
  return opened;
}

export async function startCluster(project: Project, env = {}) {
  const [gateway, scheduler, worker] = await Promise.all([
    project.serve('gateway', env),
    project.serve('scheduler', env),
    project.serve('worker', env),
  ]);
  return { api: apiAt(gateway.url), gateway, scheduler, worker };
}

export async function startEmbedded(project: Project) {
  const worker = await project.serve('up');
  return { api: apiAt(worker.url), worker };
}

/** A node that calls the ledger, labelled with its id unless the params say otherwise. */
export function node(id, tool, params = {}, options = {}) {
  return { id, type: 'mcp_call', mcp_server: 'ledger', tool, params: { label: id, ...params }, ...options };
}

export function chain(...nodes) {
  return {
    name: 'Chain',
    nodes,
    edges: nodes.slice(1).map(({ id }, index) => ({ source: nodes[index].id, target: id })),
  };
}

/** Polls until the check stops throwing. */
export function eventually<Result>(check: () => Result | Promise<Result>) {
  return vi.waitFor(check, { timeout: 40_000, interval: 50 });
}

/** One embedded stack for all the tests of a file. */
export async function stackForFile(options?: Parameters<typeof openProject>[0]) {
  const opened = await openProject(options);
  afterAll(opened.dispose);
  const { api, worker: server } = await startEmbedded(opened.project);
  const withKey = async (scopes, more = {}) =>
    apiAt(api.url, (await api.ok('POST', '/keys', { name: 'tester', scopes, ...more })).key);
  return { ...opened, api, server, withKey };
}

export async function query(database: { url: string }, text, ...values) {
  const client = new pg.Client(database.url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** Every row of every one of Belay's tables, as text. */
export async function dump(database: { url: string }) {
  const tables = await query(
    database,
    "SELECT schemaname, tablename FROM pg_tables WHERE schemaname IN ('public', 'bullmq')",
  );
  const all = tables
    .map(({ schemaname, tablename }) => `SELECT t::text FROM ${schemaname}."${tablename}" t`)
    .join(' UNION ALL ');
  return JSON.stringify(await query(database, all));
}

/** A steps workflow whose steps follow one another, unless they say otherwise. */
export function steps(id, ...list) {
  return { id, name: id, steps: list.map((step, index) => ({ next: list[index + 1]?.id, ...step })) };
}

/** A step that calls the ledger, labelled with its id unless the arguments say otherwise. */
export function mcp(id, tool, values = {}, options = {}) {
  return { id, type: 'mcp', server: 'ledger', tool, arguments: { label: id, ...values }, ...options };
}

/** Every page of a list, by its Link headers. */
export async function pagesOf(api: ReturnType<typeof apiAt>, path: string) {
  const found = [];
  for (let next: string | undefined = path; next; ) {
    const { body, headers } = await api.send('GET', next);
    found.push(body);
    next = /<(.*)>; rel="next"/.exec(headers.get('link') ?? '')?.[1];
  }
  return found;
}
