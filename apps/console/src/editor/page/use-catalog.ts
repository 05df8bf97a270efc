import type { ToolDescription } from '@belay/client';
import { type CatalogServer, type CatalogTool, isJsonObject, messageOf, type ToolCatalog } from '@belay/workflow-model';
import { type UseQueryResult, useQueries, useQuery } from '@tanstack/react-query';
import { useCallback, useMemo } from 'react';
import { serversQuery, toolsQuery } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';

/** The live servers' tools, in the shape that workflow-model checks against. */
export function useCatalog(): { catalog: ToolCatalog | undefined; error: unknown } {
  const { client } = useSession();
  const { data: servers, error } = useQuery(serversQuery(client));
  const combine = useCallback(
    (lists: UseQueryResult<ToolDescription[]>[]) =>
      servers?.map(({ name, status, error: why }, index): [string, CatalogServer] => {
        const { data, error: failure } = lists[index] ?? {};
        if (status === 'up' && data) return [name, { status, tools: data.map(toolOf) }];
        const isDown = status === 'down' || status === 'needs_consent' || failure;
        return [name, isDown ? { status: 'down', message: why ?? messageOf(failure) } : { status: 'unchecked' }];
      }),
    [servers],
  );
  const queries = (servers ?? []).map(({ name, status }) => ({
    ...toolsQuery(client, name),
    enabled: status === 'up',
  }));
  const entries = useQueries({ queries, combine });
  return { catalog: useMemo(() => entries && new Map(entries), [entries]), error };
}

function toolOf({ name, title, description, inputSchema, outputSchema }: ToolDescription): CatalogTool {
  return {
    name,
    title,
    description,
    inputSchema: isJsonObject(inputSchema) ? inputSchema : {},
    ...(isJsonObject(outputSchema) && { outputSchema }),
  };
}
