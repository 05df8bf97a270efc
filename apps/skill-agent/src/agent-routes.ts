import { Authenticator, bearerOf, HandoffVerifier } from '@belay/auth';
import { acceptBodies } from '@belay/platform';
import { type ServedAgent, SigningStore } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Agent, type Exchange, OLD_VERSION } from './exchange.ts';
import type { TaskCaller } from './tasks/tasks.ts';

/**
 * These routes skip the gateway's authentication and do their own, since a handoff has a token instead of an API key.
 */
const config = { isPublic: true };

const addressSchema = z.object({ name: z.string().regex(/^\P{Cc}+$/u) });

/** The SDK is loaded by the first request that needs it, so a process that serves no A2A does not carry it. */
@Injectable()
export class AgentRoutes {
  readonly #handoffs: HandoffVerifier;
  readonly #callers = new WeakMap<FastifyRequest, TaskCaller>();

  constructor(
    private readonly agent: Agent,
    private readonly authenticator: Authenticator,
    private readonly settings: Settings,
    signing: SigningStore,
  ) {
    this.#handoffs = new HandoffVerifier(settings.trustedIssuers, signing, agent.publicUrl.get);
  }

  async mount(server: FastifyInstance): Promise<void> {
    await server.register(async (routes) => {
      acceptBodies(routes, this.settings);
      routes.setErrorHandler((error, _, reply) => this.agent.problems.send(reply, error));
      for (const name of ['agent-card', 'agent']) {
        routes.get(`/.well-known/${name}.json`, { config }, async (request, reply) => {
          const { publicCard, tagOf } = await import('./wire/card.ts');
          const card = await publicCard(this.agent, versionOf(request));
          const tag = tagOf(card);
          reply.header('vary', 'A2A-Version').header('cache-control', 'max-age=60').header('etag', `W/${tag}`);
          const known = request.headers['if-none-match'] ?? '';
          return known === '*' || known.includes(tag) ? reply.status(304).send() : card;
        });
      }
      this.#mountAgent(routes, '/a2a', (request) => this.#identify(request));
      for (const kind of ['agent', 'workflow'] as const) {
        const onRequest = (request: FastifyRequest) => this.#admit(request, kind);
        this.#mountAgent(routes, `/a2a/${kind}s/:name`, onRequest);
        for (const name of ['agent-card', 'agent']) {
          routes.get(`/a2a/${kind}s/:name/.well-known/${name}.json`, { config, onRequest }, async (_, reply) => {
            const card = await (await import('./wire/card.ts')).callersCard(this.#exchange(reply));
            reply.header('vary', 'A2A-Version').header('cache-control', 'private, no-cache');
            return card;
          });
        }
      }
    });
  }

  #mountAgent(routes: FastifyInstance, url: string, onRequest: (request: FastifyRequest) => Promise<void>): void {
    routes.post(url, { config, onRequest }, async (_, reply) =>
      (await import('./bindings/json-rpc.ts')).serveJsonRpc(this.#exchange(reply)),
    );
    routes.route({
      config,
      onRequest,
      method: ['GET', 'POST', 'DELETE'],
      url: `${url}/rest/*`,
      handler: async (_, reply) => (await import('./bindings/rest.ts')).serveRest(this.#exchange(reply)),
    });
  }

  /** Lets in a key that may use the agent which the address names. Handoff tokens are only for Belay's own agent. */
  async #admit(request: FastifyRequest, kind: ServedAgent['kind']): Promise<void> {
    const principal = await this.authenticator.authenticate(bearerOf(request.headers.authorization));
    request.caller = principal;
    const { name } = addressSchema.safeParse(request.params).data ?? {};
    if (name === undefined) throw new BelayError('not_found', 'The address names no agent. See belay agents.');
    this.#callers.set(request, { principal, served: await this.agent.served.find(principal, kind, name) });
  }

  /** Authenticates the request before its body is read. If it has a handoff token, only that token counts. */
  async #identify(request: FastifyRequest): Promise<void> {
    const { authorization, 'x-handoff-token': token } = request.headers;
    const caller =
      token === undefined
        ? { principal: await this.authenticator.authenticate(bearerOf(authorization)) }
        : await this.#handoffs.verify(String(token));
    this.#callers.set(request, caller);
    request.caller = caller.principal;
  }

  #exchange(reply: FastifyReply): Exchange {
    const caller = this.#callers.get(reply.request);
    if (!caller) throw new Error('A request reached the agent without a caller.');
    return { agent: this.agent, caller, reply, version: versionOf(reply.request) };
  }
}

/** The A2A version that the request asks for, without its patch number. */
function versionOf({ headers, url }: FastifyRequest): string {
  const asked = headers['a2a-version'] ?? new URLSearchParams(url.split('?')[1]).get('A2A-Version');
  return String(asked || OLD_VERSION).replace(/^(\d+\.\d+)\.\d+$/, '$1');
}
