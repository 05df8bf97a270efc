import { ADMIN_KEY, createDatabase, createLedger, Project, sharedRedisUrl } from '@belay/testkit';
import { onTestFinished, vi } from 'vitest';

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
    const isJson = response.headers.get('content-type')?.includes('json');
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

export async function startCluster(project: Project) {
  const [gateway, scheduler, worker] = await Promise.all([
    project.serve('gateway'),
    project.serve('scheduler'),
    project.serve('worker'),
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
