import type { Client } from '@belay/client';
import { queryOptions } from '@tanstack/react-query';

/** The first items of a list. It fetches no more pages than that takes. */
export async function take<Item>(items: AsyncIterable<Item>, most = Number.POSITIVE_INFINITY): Promise<Item[]> {
  const taken: Item[] = [];
  for await (const item of items) if (taken.push(item) >= most) break;
  return taken;
}

export const workflowsQuery = (client: Client) =>
  queryOptions({ queryKey: ['workflows'], queryFn: () => take(client.workflows.list()) });

/** A server that is still starting is asked again until it is up or down. */
export const serversQuery = (client: Client) =>
  queryOptions({
    queryKey: ['servers'],
    queryFn: () => client.servers.list(),
    staleTime: 10_000,
    refetchInterval: ({ state }) => (state.data?.some(({ status }) => status === 'pending') ? 1000 : false),
  });

export const toolsQuery = (client: Client, server: string) =>
  queryOptions({
    queryKey: ['servers', server, 'tools'],
    queryFn: () => client.servers.tools(server),
    staleTime: 60_000,
  });

export const keysQuery = (client: Client) =>
  queryOptions({ queryKey: ['keys'], queryFn: () => take(client.keys.list()) });

export const toolsetsQuery = (client: Client) =>
  queryOptions({ queryKey: ['toolsets'], queryFn: () => client.toolsets.list() });

/** An agent that is down is asked again until it is back. */
export const agentsQuery = (client: Client) =>
  queryOptions({
    queryKey: ['agents'],
    queryFn: () => client.agents.list({ details: true }),
    refetchInterval: ({ state }) => (state.data?.some(({ error }) => error) ? 10_000 : false),
  });

export const MOST_ITEMS = 100;

export const openItemsQuery = (client: Client, runId?: string) =>
  queryOptions({
    queryKey: ['work-items', 'open', runId],
    queryFn: () => take(client.workItems.list({ run_id: runId, limit: MOST_ITEMS }), MOST_ITEMS),
    refetchInterval: 3000,
  });
