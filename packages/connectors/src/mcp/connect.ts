import type { ServerTransport } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  Client,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import { type Failure, FailureError } from '../failure.ts';
import { proofOfRpcError } from '../proof.ts';
import { Connection } from './connection.ts';
import { httpLink } from './http/http-link.ts';
import type { Link } from './link.ts';
import { CAPABILITIES } from './questions/elicitation.ts';
import { invalidAnswer } from './reply.ts';
import type { ServerContext } from './server-context.ts';
import { stdioLink } from './stdio/child-transport.ts';
import { UNUSABLE } from './wire/inbound.ts';

/** The transport and handshake with which to open a connection. The one that worked is tried first the next time. */
export interface Handshake {
  readonly transport: ServerTransport;
  /** How long to wait for an answer to the 2026-07-28 probe. Without it, the handshake is `initialize`. */
  readonly probeMs?: number;
}

type Attempt =
  | { readonly connection: Connection; readonly handshake: Handshake }
  | { readonly failure: Failure; readonly error: unknown };

const UNSUPPORTED_REVISION = -32_022;

/** Long enough for `npx` to fetch a server on its first start. */
const CONNECT_MS = 60_000;
/** Some older servers say nothing at all to a method that they do not know. */
const STDIO_PROBE_MS = 3000;

/** Throws a `FailureError`, after releasing all that it opened. */
export async function connect(
  transport: ServerTransport,
  known: Handshake | undefined,
  context: ServerContext,
  stop: AbortSignal,
): Promise<{ connection: Connection; handshake: Handshake }> {
  const limit = new AbortController();
  const giveUp = (message: string) => limit.abort(new FailureError({ kind: 'not_sent', message }));
  const onStop = () => giveUp('Belay is shutting down.');
  const late = `The server "${context.name}" was not ready within ${CONNECT_MS / 1000} s. Check that it speaks MCP.`;
  const timer = setTimeout(giveUp, CONNECT_MS, late);
  stop.addEventListener('abort', onStop);
  if (stop.aborted) onStop();
  try {
    const handshake = known ?? firstHandshake(transport);
    const first = await attempt(handshake, context, limit.signal);
    if ('connection' in first) return first;
    const next = isFinal(first.failure) ? undefined : fallback(handshake, transport, first.error);
    const second = next && (await attempt(next, context, limit.signal));
    if (second && 'connection' in second) return second;
    // If the fallback to HTTP+SSE failed too, the first error is usually the useful one, so report that.
    const isSecondMoreUseful = second && (next.transport.kind !== 'sse' || isFinal(second.failure));
    throw new FailureError(isSecondMoreUseful ? second.failure : first.failure);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', onStop);
  }
}

/** A server that cannot make sense of one handshake may still take another. */
function isFinal(failure: Failure): boolean {
  return failure.kind === 'refused' && failure.code !== 'invalid_answer';
}

function firstHandshake(transport: ServerTransport): Handshake {
  if (transport.kind === 'sse') return { transport };
  return { transport, probeMs: transport.kind === 'stdio' ? STDIO_PROBE_MS : CONNECT_MS };
}

function fallback(
  { transport, probeMs }: Handshake,
  configured: ServerTransport,
  error: unknown,
): Handshake | undefined {
  // The server speaks only revision 2026-07-28. Either it started too slowly to answer the probe, or it has been
  // upgraded.
  if (error instanceof ProtocolError && error.code === UNSUPPORTED_REVISION) return { transport, probeMs: CONNECT_MS };
  const status = error instanceof SdkHttpError ? error.status : undefined;
  if (transport.kind === 'http' && (status === 400 || status === 404 || status === 405)) {
    return { transport: { ...transport, kind: 'sse' } };
  }
  if (transport.kind !== configured.kind) return firstHandshake(configured);
  // Some older servers exit, or answer 500, when the first thing they hear is not `initialize`.
  return probeMs !== undefined && (transport.kind === 'stdio' || status === 500) ? { transport } : undefined;
}

function explainHandshake(error: unknown, link: Link, context: ServerContext): Failure | undefined {
  const refuse = (why: string) => invalidAnswer(context, 'the handshake', why);
  if (error instanceof ProtocolError && error.code === UNUSABLE) return refuse(error.message);
  if (error instanceof ProtocolError && proofOfRpcError('mcp', error.code) === 'failed')
    return refuse(`it is the "error" ${error.code} (${error.message.slice(0, 300)})`);
  const explanation = link.explain(error);
  return explanation?.isNotMcp ? refuse('it is something other than MCP') : explanation?.failure;
}

async function attempt(handshake: Handshake, context: ServerContext, signal: AbortSignal): Promise<Attempt> {
  signal.throwIfAborted();
  const { transport, probeMs } = handshake;
  const link = transport.kind === 'stdio' ? stdioLink(transport, context) : httpLink(transport, context);
  const clientInfo = { name: 'belay', version: context.version };
  const client = new Client(clientInfo, {
    capabilities: CAPABILITIES,
    versionNegotiation: probeMs === undefined ? { mode: 'legacy' } : { mode: 'auto', probe: { timeoutMs: probeMs } },
  });
  try {
    await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      client.connect(link.transport, { timeout: CONNECT_MS }).then(resolve, reject);
    });
  } catch (error) {
    await link.close();
    signal.throwIfAborted();
    const explained = explainHandshake(error, link, context);
    const unexplained = `The server "${context.name}" failed the MCP handshake: ${messageOf(error).slice(0, 300)}`;
    const died = link.whyClosed();
    const failure: Failure = { kind: 'not_sent', message: died ?? unexplained };
    // If the server's process died, report how it died, and not the write that failed as a result.
    return { error, failure: transport.kind === 'stdio' && died ? failure : (explained ?? failure) };
  }
  const revision = client.getNegotiatedProtocolVersion() ?? '';
  context.logger.debug({ server: context.name, transport: transport.kind, revision }, 'Connected to an MCP server');
  if (client.getProtocolEra() !== 'modern') {
    return { connection: new Connection(client, link, undefined, context), handshake: { transport } };
  }
  const envelope = {
    [PROTOCOL_VERSION_META_KEY]: revision,
    [CLIENT_INFO_META_KEY]: clientInfo,
    [CLIENT_CAPABILITIES_META_KEY]: CAPABILITIES,
  };
  return { connection: new Connection(client, link, envelope, context), handshake };
}
