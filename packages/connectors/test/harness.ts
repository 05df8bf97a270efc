import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CallOutcome } from '@belay/engine';
import type {
  CallingRun,
  CallRequest,
  RestTransport,
  ServerSettings,
  ServerTransport,
  ToolSettings,
} from '@belay/runtime';
import { createLedger, type Ledger, type Revision, type ServerCommand, serveOnLoopback } from '@belay/testkit';
import type { CallTarget, JsonObject, Plan } from '@belay/workflow-model';
import { onTestFinished, vi } from 'vitest';
import { type ConnectorOptions, createConnectors } from '../src/connectors.ts';
import { Intake } from '../src/intake.ts';

export type OnEnd = (cleanUp: () => Promise<void> | void) => void;

interface Options extends Partial<Omit<ServerSettings, 'transport'>> {
  readonly name?: string;
  readonly resultBytes?: number;
  readonly onEnd?: OnEnd;
  readonly connectors?: Partial<ConnectorOptions>;
}

/** Connectors with at most one configured server, named `it` by default. They are closed when the test ends. */
export function open(transport?: ServerTransport, options: Options = {}) {
  const { name = 'it', resultBytes = 2 ** 20, onEnd = onTestFinished, connectors: overrides, ...settings } = options;
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'belay-connectors-')));
  const workspace = join(dir, 'workspace');
  const logged: string[] = [];
  const log = (fields: object, message: string) => void logged.push(`${message} ${JSON.stringify(fields)}`);
  const connectors = createConnectors({
    servers: new Map(transport && [[name, { transport, trustAnnotations: true, tools: new Map(), ...settings }]]),
    services: new Map(),
    agents: new Map(),
    models: { moderation: 'openai', aliases: new Map(), providers: new Map(), zaiModel: 'glm-4' },
    agentTurns: 10,
    toolResultBytes: 2 ** 16,
    allow: { hosts: [], env: [] },
    env: {},
    projectDir: dir,
    workspace,
    resultBytes,
    connectedRuns: 100,
    intake: new Intake(),
    version: '0.0.0',
    logger: { debug: log, info: log, warn: log, error: log },
    ...overrides,
  });
  onEnd(async () => {
    await connectors.close();
    rmSync(dir, { recursive: true, force: true });
  });

  /** `target` is a tool of the configured server, or `server.tool`. */
  function prepare(target: string, namespace = 'default', signal = new AbortController().signal) {
    const [tool = '', server = name] = target.split('.').toReversed();
    return connectors.prepare({ kind: 'tool', server, tool }, caller(namespace), signal);
  }

  async function call(
    target: string,
    args: JsonObject = {},
    { namespace, ...rest }: Partial<CallRequest> & { namespace?: string } = {},
  ): Promise<CallOutcome> {
    const prepared = await prepare(target, namespace);
    return prepared.kind === 'prepared' ? prepared.send(request(args, rest)) : prepared;
  }

  async function send(target: CallTarget, args: JsonObject = {}, rest: Partial<CallRequest> = {}, from = caller()) {
    const prepared = await connectors.prepare(target, from, new AbortController().signal);
    return prepared.kind === 'prepared' ? prepared.send(request(args, rest)) : prepared;
  }

  async function policyOf(target: CallTarget, from = caller()) {
    const prepared = await connectors.prepare(target, from, new AbortController().signal);
    return prepared.kind === 'prepared' ? prepared.policy : prepared;
  }

  return { connectors, prepare, call, send, policyOf, dir, workspace, logged };
}

export function caller(namespace = 'default', plan: Pick<Plan, 'servers' | 'trusted'> = {}): CallingRun {
  const root = { kind: 'flow', id: '', nodes: [] } as const;
  return {
    runId: 'run',
    namespace,
    plan: { format: 'steps', id: 'it', name: 'It', inputs: [], env: [], root, ...plan },
  };
}

/** An HTTP server on loopback, for the length of the test. Gives its port. */
export async function serve(handle: (request: IncomingMessage, response: ServerResponse) => unknown): Promise<number> {
  const { port, close } = await serveOnLoopback(handle);
  onTestFinished(close);
  return port;
}

export function request(args: JsonObject, rest: Partial<CallRequest> = {}): CallRequest {
  const { signal } = new AbortController();
  const ask = () => new Promise<never>(() => {});
  return { arguments: args, idempotencyKey: 'run/step', timeoutMs: 600_000, signal, onProgress() {}, ask, ...rest };
}

export function openLedger(onEnd: OnEnd = onTestFinished): Ledger {
  const ledger = createLedger();
  onEnd(() => ledger.dispose());
  return ledger;
}

export function stdio(command: ServerCommand): ServerTransport {
  return { kind: 'stdio', cwd: tmpdir(), ...command };
}

export function http(url: string, headers: Record<string, string> = {}): ServerTransport {
  return { kind: 'http', url, headers };
}

/** The options that the settings give for one HTTP service. */
export function httpService(
  service: string,
  transport: Pick<RestTransport, 'url'> & Partial<RestTransport>,
  methods: Record<string, ToolSettings> = {},
  more: Partial<ServerSettings> = {},
): Pick<ConnectorOptions, 'servers' | 'services'> {
  const server: ServerSettings = {
    transport: { kind: 'rest', service, headers: {}, ...transport },
    trustAnnotations: true,
    tools: new Map(Object.entries(methods)),
    ...more,
  };
  return {
    servers: new Map([[service, server]]),
    services: new Map([[service, { kind: 'mcp', server: service, methods: new Map() }]]),
  };
}

export async function reach(
  ledger: Ledger,
  kind: ServerTransport['kind'],
  revision: Revision,
): Promise<ServerTransport> {
  if (kind === 'stdio') return stdio(ledger.stdioWith({ revision }));
  return { kind, url: (await ledger.serve({ transport: kind, revision })).url, headers: {} };
}

/**
 * A server without an SDK, with the one tool `raw`, for what no SDK would do. `onMessage` is code that sees each
 * `line`, its `id`, `method` and `params` first, and may `return` early or `answer(resultText)`.
 */
export function bareServer(onMessage: string): ServerTransport {
  const script = `
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const answer = (result) => console.log('{"jsonrpc":"2.0","id":' + JSON.stringify(id) + ',"result":' + result + '}');
      ${onMessage};
      if (method === 'initialize') answer('{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"bare","version":"1"}}');
      if (method === 'tools/list') answer('{"tools":[{"name":"raw"},{"nameless":true}]}');
      if (method === 'server/discover') console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32601, message: 'Unknown' } }));
    });`;
  return stdio({ command: process.execPath, args: ['-e', script], env: {} });
}

export function until(condition: () => unknown): Promise<unknown> {
  return vi.waitUntil(condition, { timeout: 30_000, interval: 10 });
}

/** A zombie has ended, though nothing has reaped it. */
export function isRunning(pid: number): boolean {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
      .trim()
      .startsWith('Z');
  } catch {
    return false;
  }
}

export function pidOf(ledger: Ledger, label: string): number {
  const [call] = ledger.calls(label);
  if (!call) throw new Error(`No call labelled "${label}" has reached the server.`);
  return call.pid;
}
