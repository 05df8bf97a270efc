import { OpenRequests, Problems } from '@belay/platform';
import {
  CallableWorkflows,
  Idempotency,
  Launcher,
  Mailboxes,
  type Principal,
  Registry,
  Runs,
  WorkItems,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { waitSeconds } from '../../http/validation.ts';
import { checkOrigin } from './check-origin.ts';
import type { OwnItems, ServerFactory, UseCases } from './connection.ts';
import type { Exchange } from './exchange.ts';
import { ListChanges, type ListWatcher } from './list-changes.ts';

export const mcpQuery = z.object({
  wait: waitSeconds
    // The official clients time out after 60 seconds.
    .default(45)
    .describe(
      'Seconds after which a call that is not done answers with its case id. Keep it below the client’s timeout.',
    ),
});

export const ssePostQuery = mcpQuery.extend({
  sessionId: z.string().max(100).describe("From the stream's first event."),
});

export interface McpRequest {
  readonly principal: Principal;
  readonly reply: FastifyReply;
  readonly wait: number;
  /** It should load its server with `import()`, so that the MCP packages are not loaded until they are needed. */
  readonly factory: ServerFactory;
  readonly ownItems?: OwnItems;
  /** Says when the server's lists change, given what says so of the workflows. By default only they count. */
  readonly watchLists?: (workflows: ListWatcher) => ListWatcher;
}

/** Serves any kind of MCP server at the route of the controller that calls it. */
@Injectable()
export class McpTransports {
  readonly #useCases: UseCases;
  readonly #changes: ListChanges;

  constructor(
    private readonly open: OpenRequests,
    settings: Settings,
    problems: Problems,
    mailboxes: Mailboxes,
    idempotency: Idempotency,
    launcher: Launcher,
    callables: CallableWorkflows,
    registry: Registry,
    runs: Runs,
    workItems: WorkItems,
  ) {
    this.#useCases = { settings, problems, mailboxes, idempotency, launcher, callables, registry, runs, workItems };
    this.#changes = new ListChanges(callables);
  }

  /** POST, GET and DELETE of Streamable HTTP. */
  async streamable(request: McpRequest): Promise<void> {
    const exchange = this.#admit(request);
    await (await import('./streamable-http.ts')).serveStreamableHttp(exchange);
  }

  /** GET of HTTP+SSE. */
  async openSse(request: McpRequest): Promise<void> {
    const exchange = this.#admit(request);
    await (await import('./http-sse.ts')).openSseStream(exchange);
  }

  /** POST of HTTP+SSE, which must have the same route as the GET. */
  async postSse(request: McpRequest, sessionId: string): Promise<void> {
    const exchange = this.#admit(request);
    await (await import('./http-sse.ts')).postToSseStream(exchange, sessionId);
  }

  #admit({ principal, reply, wait, factory, ownItems, watchLists }: McpRequest): Exchange {
    checkOrigin(reply.request.headers, this.#useCases.settings);
    const signal = this.open.stream(principal, reply.raw);
    if (signal.reason) throw signal.reason;
    const connection = { ...this.#useCases, principal, signal, waitMs: wait * 1000, declaredForms: false, ownItems };
    return { reply, connection, factory, changes: watchLists?.(this.#changes) ?? this.#changes };
  }
}
