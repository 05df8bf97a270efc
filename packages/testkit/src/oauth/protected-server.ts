import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '../loopback.ts';
import type { OAuthProvider, TokenHolder } from './provider.ts';

const METADATA_PATH = '/.well-known/oauth-protected-resource';

export interface ProtectionOptions {
  /** What its metadata lists as supported, which a client asks for at first. */
  readonly scopes?: readonly string[];
  /** Where a client finds its metadata: named by the 401 (the default), only at the well-known address, or nowhere. */
  readonly metadata?: 'challenge' | 'well-known' | 'none';
}

export interface Caller extends TokenHolder {
  readonly token: string;
}

export interface Effect extends Caller {
  readonly name: string;
  readonly input: unknown;
}

/** What a server does behind the check of the token. */
export interface Application {
  /** The path of the resource that tokens must be issued for. */
  readonly path: string;
  /** Documents that need no token, by path. */
  readonly documents?: (origin: string) => Readonly<Record<string, unknown>>;
  /** The name of the effect that a request would have, if any. */
  effectOf(request: IncomingMessage, body: unknown): string | undefined;
  handle(call: AllowedCall): unknown;
}

export interface AllowedCall {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly body: unknown;
  readonly caller: Caller;
}

export type ProtectedServer = Awaited<ReturnType<typeof protect>>;

/** Serves an application to the holders of tokens that the provider issued for it, and records whose token did what. */
export async function protect(provider: OAuthProvider, options: ProtectionOptions, application: Application) {
  const { scopes = ['read', 'write'], metadata = 'challenge' } = options;
  const { url: origin, close } = await serveOnLoopback((request, response) =>
    serve(request, response).catch((error: unknown) => response.destroy(new Error(String(error)))),
  );
  const server = {
    /** Its address, which is also its `resource`. */
    url: origin + application.path,
    close,
    effects: [] as Effect[],
    /** Every request, whatever became of it. */
    requests: [] as { path: string; token: string | undefined; session: unknown }[],
    /** The scope that an effect needs, by its name. A token that lacks it gets a 403. */
    needs: { erase: 'admin' } as Record<string, string>,
    /** HTTP statuses for the next requests that would have an effect. */
    refusals: [] as number[],
    /** Awaited after an effect has been recorded, and before it is answered. */
    beforeAnswer: undefined as ((effect: Effect) => unknown) | undefined,
  };
  const described = { resource: server.url, authorization_servers: [provider.url], scopes_supported: scopes };
  const documents: Record<string, unknown> = {
    ...application.documents?.(origin),
    ...(metadata !== 'none' && { [METADATA_PATH + application.path]: described }),
  };

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { pathname: path } = new URL(request.url ?? '', origin);
    const token = /^Bearer (.+)/i.exec(request.headers.authorization ?? '')?.[1];
    server.requests.push({ path, token, session: request.headers['mcp-session-id'] });
    if (path in documents) return sendJson(response, documents[path]);
    if (path.startsWith('/.well-known/')) return response.writeHead(404).end();
    const holder = token && (await provider.holderOf(token));
    if (!holder || holder.resource.replace(/\/$/, '') !== server.url) {
      return refuse(response, 401, token ? ['error="invalid_token"'] : []);
    }
    const caller = { ...holder, token };
    const body = await json(request).catch(() => undefined);
    const name = application.effectOf(request, body);
    if (name !== undefined) {
      const [refusal, needed] = [server.refusals.shift(), server.needs[name]];
      if (refusal !== undefined) return refuse(response, refusal, []);
      if (needed !== undefined && !holder.scopes.includes(needed)) {
        return refuse(response, 403, ['error="insufficient_scope"', `scope="${needed}"`]);
      }
      const effect = { ...caller, name, input: body };
      server.effects.push(effect);
      await server.beforeAnswer?.(effect);
    }
    return application.handle({ request, response, body, caller });
  }

  function refuse(response: ServerResponse, status: number, params: readonly string[]) {
    const named = metadata === 'challenge' ? [`resource_metadata="${origin}${METADATA_PATH}${application.path}"`] : [];
    return response
      .writeHead(status, { 'www-authenticate': `Bearer ${[...params, ...named].join(', ')}`.trim() })
      .end();
  }

  return server;
}

export function sendJson(response: ServerResponse, body: unknown) {
  return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
