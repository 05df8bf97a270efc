import { BelayError, didYouMean } from '@belay/workflow-model';
import { z } from 'zod';
import { type Principal, requireScope } from '../access/principal.ts';
import { userOf } from '../access/user.ts';
import { jsonValue } from '../json-value.ts';
import type { ToolDescription } from '../ports/tools.ts';
import { BRIEF_WAIT_MS, type LiveCatalog } from './live-catalog.ts';

export const serverSchema = z
  .object({
    name: z.string(),
    status: z
      .enum(['up', 'down', 'pending', 'needs_consent'])
      .describe('`pending` if it did not answer in the time allowed. `needs_consent` if it lacks an OAuth consent.'),
    tool_count: z.int().nullable(),
    error: z.string().nullable(),
    warnings: z
      .array(z.string())
      .optional()
      .describe('The operations of an OpenAPI document that are left out, and why.'),
  })
  .meta({ id: 'Server' });

export const toolSchema = z
  .object({
    name: z.string(),
    title: z.string().optional(),
    description: z.string().optional(),
    inputSchema: jsonValue,
    outputSchema: jsonValue.optional(),
    annotations: jsonValue.optional(),
    icons: jsonValue.optional(),
    _meta: jsonValue.optional(),
  })
  .meta({ id: 'Tool', description: 'As the MCP server lists it.' });

export type Server = z.infer<typeof serverSchema>;

/** The MCP servers and HTTP services that a caller may use, as the workers see them now. */
export class Servers {
  readonly #catalog: LiveCatalog;

  constructor(catalog: LiveCatalog) {
    this.#catalog = catalog;
  }

  async list(principal: Principal, waitMs = BRIEF_WAIT_MS, only?: string): Promise<Server[]> {
    requireScope(principal, 'read');
    const { namespace } = principal;
    const user = userOf(principal);
    const names = this.#catalog.serverNames(namespace).filter((name) => name === (only ?? name));
    return Promise.all(
      names.map(async (name): Promise<Server> => {
        const listing = await this.#catalog.tools(namespace, name, { fresh: true, waitMs, wanted: [], user });
        if ('consent' in listing && listing.consent) {
          const error =
            listing.status === 'up' ? `"${name}" needs an OAuth consent: belay login ${name}` : listing.message;
          return { name, status: 'needs_consent', tool_count: null, error };
        }
        if (listing.status !== 'up') return { name, status: listing.status, tool_count: null, error: listing.message };
        const warnings = listing.leftOut?.map(({ message }) => message);
        return { name, status: 'up', tool_count: listing.tools.length, error: null, ...(warnings && { warnings }) };
      }),
    );
  }

  async tools(principal: Principal, server: string): Promise<readonly ToolDescription[]> {
    requireScope(principal, 'read');
    const names = this.#catalog.serverNames(principal.namespace);
    if (!names.includes(server)) {
      const hint = didYouMean(server, names) ?? 'See belay tools.';
      throw new BelayError('not_found', `There is no MCP server named ${JSON.stringify(server)}. ${hint}`);
    }
    const listing = await this.#catalog.tools(principal.namespace, server, {
      fresh: true,
      waitMs: Number.POSITIVE_INFINITY,
      user: userOf(principal),
    });
    if (listing.status === 'up') return listing.tools;
    const advice = 'consent' in listing && listing.consent ? ` Give it with: belay login ${server}` : '';
    throw new BelayError('server_down', `${listing.message}${advice}`);
  }
}
