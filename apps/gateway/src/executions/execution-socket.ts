import { Authenticator, bearerOf } from '@belay/auth';
import { Infrastructure } from '@belay/platform';
import { Executions, type LaunchRequest, type Principal } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import websocket, { type WebSocket } from '@fastify/websocket';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { bodyLimitOf, parseJsonBody } from '../http/body-parser.ts';
import { describeProblem } from '../http/problem.ts';
import { invalidRequest } from '../http/validation.pipe.ts';
import { chosenWorkflow } from '../runs/run-requests.ts';
import { executeBody } from './execute-request.ts';

const firstMessage = executeBody.extend({ api_key: z.string().optional() });

/** A client that comes back with its key in the header may say nothing. One with a request sends it at once. */
const REATTACH_AFTER_MS = 1000;
const FIRST_MESSAGE_WITHIN_MS = 30_000;
const PING_MS = 30_000;

/** `WS /ws/execute/{session_id}`. The session's id is an idempotency key, so any replica can reattach to its run. */
@Injectable()
export class ExecutionSocket {
  constructor(
    private readonly infrastructure: Infrastructure,
    private readonly authenticator: Authenticator,
    private readonly executions: Executions,
  ) {}

  async mount(server: FastifyInstance): Promise<void> {
    await server.register(websocket, { options: { maxPayload: bodyLimitOf(this.infrastructure.settings) } });
    // A browser cannot set a header on a WebSocket, so the key is checked on the socket rather than on the upgrade.
    server.get<{ Params: { session: string } }>(
      '/ws/execute/:session',
      { websocket: true, config: { isPublic: true } },
      (socket, request) =>
        this.#serve(socket, `websocket session ${request.params.session}`, bearerOf(request.headers.authorization)),
    );
  }

  async #serve(socket: WebSocket, session: string, headerKey: string | undefined): Promise<void> {
    const closed = new AbortController();
    socket.once('close', () => closed.abort());
    const pings = setInterval(() => socket.ping(), PING_MS);
    try {
      const { principal, request } = await this.#greet(socket, session, headerKey);
      // Each message waits for the last to be written, so a slow client costs one message of memory.
      for await (const message of this.executions.stream(principal, request, closed.signal))
        await send(socket, message);
      socket.close(1000);
    } catch (error) {
      if (socket.readyState !== socket.OPEN) return;
      const { detail, code, diagnostics, status } = describeProblem(error, this.infrastructure);
      socket.send(JSON.stringify({ type: 'error', error: detail, code, diagnostics }));
      socket.close(status < 500 ? 1008 : 1011);
    } finally {
      clearInterval(pings);
    }
  }

  async #greet(
    socket: WebSocket,
    session: string,
    headerKey: string | undefined,
  ): Promise<{ principal: Principal; request: LaunchRequest | string }> {
    const arrived = new Promise<unknown>((resolve) => socket.once('message', resolve));
    const known = headerKey === undefined ? undefined : await this.authenticator.authenticate(headerKey);
    const mayBeSilent = known !== undefined && (await this.executions.launchedUnder(known, session)) !== undefined;
    const data = await orAfter(arrived, mayBeSilent ? REATTACH_AFTER_MS : FIRST_MESSAGE_WITHIN_MS);
    if (data === undefined && !mayBeSilent)
      throw new BelayError('bad_request', 'No request arrived. Send it as the first message.');
    const parsed = firstMessage.safeParse(parseJsonBody(data));
    if (!parsed.success) throw invalidRequest(parsed.error.issues);
    const { api_key: key, params: input, ...choice } = parsed.data;
    const principal = known ?? (await this.authenticator.authenticate(key));
    if (Object.keys(choice).length === 0) return { principal, request: session };
    const workflow = chosenWorkflow(choice, undefined);
    return {
      principal,
      request: { workflow, input, repeat: { key: session, content: () => stringify([workflow, input]) } },
    };
  }
}

function stringify(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    throw new BelayError('too_large', "The run's input nests too deeply.");
  }
}

async function orAfter(arrived: Promise<unknown>, ms: number): Promise<unknown> {
  const { promise: silence, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  return Promise.race([arrived, silence]).finally(() => clearTimeout(timer));
}

function send(socket: WebSocket, message: object): Promise<void> {
  return new Promise((resolve, reject) =>
    socket.send(JSON.stringify(message), (error) => (error ? reject(error) : resolve())),
  );
}
