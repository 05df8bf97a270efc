import type { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Authenticator, bearerOf } from '@belay/auth';
import {
  bodyLimitOf,
  MemoryBudget,
  OpenRequests,
  Problems,
  problemSchema,
  type RequestShare,
  STOPPING,
} from '@belay/platform';
import { type LaunchRequest, type Principal, requestMemory, SMALL_BYTES } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import websocket from '@fastify/websocket';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { readBody } from '../http/validation.ts';
import { executionMessageSchema } from './execution-view.ts';
import { Executions, executeBody, launchRequestOf } from './executions.ts';

const firstMessage = executeBody.extend({ api_key: z.string().optional() });

const refusal = z.object({
  type: z.literal('error'),
  error: problemSchema.shape.detail,
  code: problemSchema.shape.code,
  diagnostics: problemSchema.shape.diagnostics,
});

export type Refusal = z.infer<typeof refusal>;

/** The JSON Schemas of the WebSocket's messages, which OpenAPI has no place for. */
export function socketJsonSchemas() {
  const replies = [...executionMessageSchema.options, refusal];
  return {
    request: z.toJSONSchema(firstMessage, { io: 'input' }),
    replies: Object.fromEntries(replies.map((reply) => [reply.shape.type.value, z.toJSONSchema(reply)])),
  };
}

/**
 * How long to wait for a first message when the key is in the header and the session already has a run. A client that
 * is only reconnecting may send nothing, whereas one with a request sends it at once.
 */
const REATTACH_AFTER_MS = 1000;
const FIRST_MESSAGE_WITHIN_MS = 30_000;
const PING_MS = 30_000;
const CLOSE_CODES: Readonly<Record<string, number>> = {
  too_large: 1009,
  server_stopping: 1012,
  too_many_streams: 1013,
};

type Upgrade = FastifyRequest<{ Params: { session: string } }>;

interface Handshake {
  readonly principal: Principal;
  readonly signal: AbortSignal;
  readonly request: LaunchRequest | undefined;
}

/** `WS /ws/execute/{session_id}`. The session's id is an idempotency key, so any replica can reattach to its run. */
@Injectable()
export class ExecutionSocket {
  constructor(
    private readonly settings: Settings,
    private readonly problems: Problems,
    private readonly authenticator: Authenticator,
    private readonly executions: Executions,
    private readonly open: OpenRequests,
    private readonly budget: MemoryBudget,
  ) {}

  async mount(server: FastifyInstance): Promise<void> {
    await server.register(websocket, {
      options: { maxPayload: bodyLimitOf(this.settings) },
      preClose: (done) => {
        for (const socket of server.websocketServer.clients) this.#refuse(socket, STOPPING);
        server.websocketServer.close();
        done();
      },
    });
    // A browser cannot set a header on a WebSocket, so the key is checked on the socket rather than on the upgrade.
    server.route<{ Params: { session: string } }>({
      method: 'GET',
      url: '/ws/execute/:session?',
      config: { isPublic: true },
      wsHandler: (socket, request) => {
        const share = this.budget.open(request.raw.socket);
        return requestMemory.run(share, () => this.#serve(socket, request, share));
      },
      handler: (_, reply) => {
        const message = 'This address is a WebSocket. Connect with ws://, or use POST /workflows/execute.';
        this.problems.send(reply.header('upgrade', 'websocket'), new BelayError('upgrade_required', message));
      },
    });
  }

  async #serve(socket: WebSocket, upgrade: Upgrade, share: RequestShare): Promise<void> {
    const pings = setInterval(() => socket.ping(), PING_MS);
    socket.once('close', () => clearInterval(pings));
    try {
      const { principal, run, signal } = await this.#attach(socket, upgrade, share);
      share.releaseBody();
      for await (const message of this.executions.stream(principal, run, signal)) {
        // Each message waits for the last to be written, so a slow client costs one message of memory.
        await send(socket, message);
        // Yield to the event loop. Writes to a fast client complete at once, so this loop would otherwise starve other
        // requests.
        await nextTurn();
      }
      socket.close(1000);
    } catch (error) {
      this.#refuse(socket, error);
    } finally {
      share.end();
    }
  }

  /** It is apart from `#serve`, so that the request is not kept in memory for as long as its run takes. */
  async #attach(socket: WebSocket, upgrade: Upgrade, share: RequestShare) {
    const { principal, request, signal } = await this.#handshake(socket, upgrade, share);
    return { principal, signal, run: await this.executions.attach(principal, upgrade.params.session, request) };
  }

  async #handshake(
    socket: WebSocket,
    { params: { session }, headers, raw }: Upgrade,
    share: RequestShare,
  ): Promise<Handshake> {
    const lift = limitUntilAuthenticated(socket, raw.socket, (error) => this.#refuse(socket, error));
    if (!session)
      throw new BelayError('bad_request', 'The address needs a session id, such as /ws/execute/a-new-uuid.');
    const arrived = nextMessage(socket);
    const admit = async (key: string | undefined) => {
      socket.pause();
      const principal = await this.authenticator.authenticate(key).finally(() => socket.resume());
      const signal = this.open.stream(principal, socket);
      signal.throwIfAborted();
      signal.addEventListener('abort', () => this.#refuse(socket, signal.reason));
      lift();
      share.chargeTo(principal);
      return { principal, signal };
    };
    const headerKey = bearerOf(headers.authorization);
    const known = headerKey === undefined ? undefined : await admit(headerKey);
    const mostBytes = known ? bodyLimitOf(this.settings) : UNAUTHENTICATED_BYTES;
    const receiving = receiveWithin(share, socket, raw.socket, mostBytes);
    const mayBeSilent = known !== undefined && (await this.executions.launchedIn(known.principal, session)) !== null;
    let data = await orAfter(arrived, mayBeSilent ? REATTACH_AFTER_MS : FIRST_MESSAGE_WITHIN_MS);
    // A large message may be late because it waits for memory. If its sender stalls, the socket is closed.
    if (receiving.isLarge()) data = await arrived;
    await receiving.end(data instanceof Uint8Array ? data.length : 0);
    ignoreMessages(socket, raw.socket);
    if (data === undefined && !mayBeSilent)
      throw new BelayError('bad_request', 'No request arrived. Send it as the first message.');
    const { api_key: key, ...body } = readBody(firstMessage, data);
    const caller = known ?? (await admit(key));
    const isReattaching = [body.workflow, body.workflow_id, body.source].every((given) => given === undefined);
    return { ...caller, request: isReattaching ? undefined : launchRequestOf(body) };
  }

  #refuse(socket: WebSocket, error: unknown): void {
    if (socket.readyState !== socket.OPEN) return;
    const { detail, code, diagnostics, status } = this.problems.describe(error);
    socket.send(JSON.stringify({ type: 'error', error: detail, code, diagnostics } satisfies Refusal));
    socket.close(CLOSE_CODES[code] ?? (status < 500 ? 1008 : 1011));
  }
}

/** Undefined if the socket closes first. No listener is left behind, since it would keep the message in memory. */
function nextMessage(socket: WebSocket): Promise<unknown> {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const closed = () => resolve(undefined);
  socket.once('message', resolve).once('close', closed);
  return promise.finally(() => socket.off('close', closed));
}

/** Pauses the socket once the first message turns out to be large, until there is room for it. */
function receiveWithin(share: RequestShare, socket: WebSocket, wire: Socket, mostBytes: number) {
  let received = 0;
  let room: Promise<void> | undefined;
  const count = (chunk: Buffer) => {
    received += chunk.length;
    if (received <= SMALL_BYTES) return;
    wire.off('data', count);
    socket.pause();
    room = share.reserveBody(mostBytes).then(() => socket.resume());
  };
  wire.prependListener('data', count);
  return {
    isLarge: () => room !== undefined,
    async end(bytes: number) {
      wire.off('data', count);
      await room;
      share.received(bytes);
    },
  };
}

/** Only the first message means anything. The library would buffer each later one whole, so a large one ends the socket. */
function ignoreMessages(socket: WebSocket, wire: Socket): void {
  let buffered = 0;
  for (const event of ['message', 'ping', 'pong']) socket.on(event, () => (buffered = 0));
  wire.prependListener('data', (chunk: Buffer) => {
    buffered += chunk.length;
    if (buffered > UNAUTHENTICATED_BYTES) socket.terminate();
  });
}

async function orAfter(arrived: Promise<unknown>, ms: number): Promise<unknown> {
  const { promise: silence, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  return Promise.race([arrived, silence]).finally(() => clearTimeout(timer));
}

function send(socket: WebSocket, message: object): Promise<void> {
  return new Promise((resolve, reject) =>
    socket.send(Buffer.from(JSON.stringify(message)), { binary: false }, (error) =>
      error ? reject(error) : resolve(),
    ),
  );
}

const UNAUTHENTICATED_BYTES = 1024 * 1024;
/** Time for the client to read the error before the socket is cut. */
const CLOSE_DELAY_MS = 1000;

/**
 * Limits how much a client may send before it has authenticated. Bytes are counted on the TCP socket, because the
 * WebSocket library buffers a whole message before it delivers it. Returns the function that lifts the limit.
 */
function limitUntilAuthenticated(socket: WebSocket, wire: Socket, refuse: (error: BelayError) => void): () => void {
  let received = 0;
  const lift = () => void wire.off('data', count);
  function count(chunk: Buffer): void {
    received += chunk.length;
    if (received <= UNAUTHENTICATED_BYTES) return;
    lift();
    const message = `Without a key in the Authorization header, the first message may be ${UNAUTHENTICATED_BYTES} bytes. Save a larger workflow first, and send its workflow_id.`;
    refuse(new BelayError('too_large', message));
    socket.removeAllListeners('message').pause();
    setTimeout(() => socket.terminate(), CLOSE_DELAY_MS).unref();
  }
  wire.prependListener('data', count);
  return lift;
}
