import { hasScope } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { ResourceNotFoundError, type Server } from '@modelcontextprotocol/server';
import { orProtocolError } from '../calls/results.ts';
import type { Connection } from '../transport/connection.ts';
import { caseStateOf } from './case-views.ts';
import { nextCursorOf, workflowsPage } from './paging.ts';

const LISTED_CASES = 20;
const mimeType = 'application/json';

const resourceTemplates = [
  {
    name: 'specification',
    uriTemplate: 'belay://specifications/{specificationId}',
    description: "A workflow's input schema and source.",
    mimeType,
  },
  { name: 'case', uriTemplate: 'belay://cases/{caseId}', description: 'What get_case_state gives.', mimeType },
];

/** Every specification, and the latest cases. Any other case is reached by its template. */
export function serveResources(server: Server, connection: Connection): void {
  const { runs, principal, problems } = connection;
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates }));
  server.setRequestHandler('resources/list', ({ params }) =>
    orProtocolError(problems, async () => {
      const page = await workflowsPage(connection, params?.cursor);
      const withCases = page.next === null && hasScope(principal, 'read');
      const latest = withCases ? (await runs.list(principal, { limit: LISTED_CASES })).items : [];
      const specifications = page.items.map(({ id, name, description }) => ({
        uri: `belay://specifications/${encodeURIComponent(id)}`,
        name: id,
        title: name,
        ...(description !== null && { description }),
        mimeType,
      }));
      const cases = latest.map(({ id, workflow_id, created_at }) => ({
        uri: `belay://cases/${id}`,
        name: id,
        title: `Case of ${workflow_id}, ${created_at}`,
        mimeType,
      }));
      return { resources: [...specifications, ...cases], ...nextCursorOf(page) };
    }),
  );
  server.setRequestHandler('resources/read', ({ params: { uri } }) =>
    orProtocolError(problems, async () => {
      const body = await read(connection, uri).catch((error: unknown) => {
        if (error instanceof URIError || (error instanceof BelayError && error.code === 'not_found')) return null;
        throw error;
      });
      if (!body) throw new ResourceNotFoundError(uri);
      return { contents: [{ uri, mimeType, text: JSON.stringify(body) }] };
    }),
  );
}

async function read(connection: Connection, uri: string): Promise<object | null> {
  const { runs, registry, callables, principal } = connection;
  const [, kind, escaped] = /^belay:\/\/(cases|specifications)\/(.+)$/.exec(uri) ?? [];
  if (escaped === undefined) return null;
  const id = decodeURIComponent(escaped);
  if (kind === 'cases') return caseStateOf(connection, await runs.get(principal, id));
  const { revision, inputSchema } = await callables.get(principal, id);
  const { name, description, format, source } = await registry.get(principal, id, revision);
  return { specificationId: id, name, description, revision, inputSchema, format, source };
}
