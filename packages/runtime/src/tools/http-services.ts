// What the settings, the tool catalog and the connectors all need to know about HTTP services.
import type { Route, ServerSettings } from '../ports/operator-settings.ts';

export const VERBS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

const PLACEHOLDER = /\{([^{}/]+)\}/g;

/** Gives the route, or its fault in words that follow "This request". */
export function parseRoute(text: string): Route | string {
  const [, word, path = '', query = ''] = /^(\S+)\s+([^?]*)(?:\?(.*))?$/s.exec(text) ?? [];
  if (word === undefined) return 'lacks a verb or a path';
  const verb = word.toUpperCase();
  if (!VERBS.includes(verb)) return `has a verb that is not one of ${VERBS.join(', ')}`;
  if (!path.startsWith('/')) return 'has a path that does not start with "/"';
  if (text.includes('${')) return 'holds a variable, which only "url" and "headers" may';
  if (/[\s\p{Cc}#\\]/u.test(path + query)) return 'holds a space, "#" or "\\", which must be percent-encoded';
  if (/[{}]/.test(path.replace(PLACEHOLDER, ''))) return 'has a brace that does not enclose a name';
  if (/[{}]/.test(query)) return 'names an argument in its query, where arguments go without being named';
  if (/\/:[A-Za-z_]/.test(path)) return 'names an argument with a colon, and not in braces';
  if (/\/(\.|%2e){1,2}(\/|$)/i.test(path)) return 'has "." or ".." in its path';
  return { verb, path, query };
}

export function placeholdersIn({ path }: Route): string[] {
  return [...new Set([...path.matchAll(PLACEHOLDER)].map(([, name = '']) => name))];
}

/** The same for two routes that differ only in what they call their arguments, or in a last slash or a query. */
export function routeKey({ verb, path }: Route): string {
  return `${verb} ${path.replace(PLACEHOLDER, '{}').replace(/\/$/, '')}`;
}

/** Whether a method that is declared by hand sends its arguments in the body, and not in the query. */
export function takesBody({ verb }: Route): boolean {
  return verb === 'POST' || verb === 'PUT' || verb === 'PATCH';
}

/**
 * Whether any name is a method, and means `POST {url}/{method}`. That ends once a service describes its requests, or the
 * name `refunds` would get past a gate on `POST /refunds`.
 */
export function takesAnyMethod(server: ServerSettings | undefined): boolean {
  if (server?.transport.kind !== 'rest' || server.transport.openapi !== undefined) return false;
  return ![...server.tools.values()].some(({ request }) => request);
}

/** Whether it wins over a workflow's own MCP server of the same name. An HTTP service does not. */
export function hidesOwnServer(server: ServerSettings | undefined): boolean {
  return server !== undefined && server.transport.kind !== 'rest';
}
