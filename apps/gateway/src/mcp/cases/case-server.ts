import type { Server } from '@modelcontextprotocol/server';
import { TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { createServer } from '../calls/call.ts';
import { orProtocolError } from '../calls/results.ts';
import type { Connection } from '../transport/connection.ts';
import { CASE_TOOLS } from './case-tools.ts';
import { nextCursorOf, workflowsPage } from './paging.ts';
import { servePrompts } from './prompts.ts';
import { serveResources } from './resources.ts';
import { RunTasks } from './run-tasks.ts';
import { runWorkflow, workflowTool } from './workflow-tools.ts';

const instructions = [
  'Belay runs workflows durably. A specification is a workflow, and a case is one run of it.',
  'Each run_ tool starts a case and waits a while. If the case has not ended by then it goes on: follow it with get_case_state, and never start it again.',
  'A waiting case has work items. They are questions for your user or for an approver, so do not make the answers up.',
].join(' ');

/** The server at `/mcp`: cases, and the published workflows as tools. */
export function caseServer(connection: Connection): Server {
  const tasks = new TasksExtension(new RunTasks(connection), { principal: () => connection.principal.id });
  const changing = { listChanged: true };
  const server = createServer(
    connection,
    { instructions, extensions: [tasks], capabilities: { tools: changing, resources: changing, prompts: changing } },
    (call, name, given) => CASE_TOOLS.get(name)?.call(call, given) ?? runWorkflow(call, tasks, name, given),
  );
  server.setRequestHandler('tools/list', ({ params }) =>
    orProtocolError(connection.problems, async () => {
      const page = await workflowsPage(connection, params?.cursor);
      const fixed = params?.cursor === undefined ? [...CASE_TOOLS.values()].map(({ definition }) => definition) : [];
      return { tools: [...fixed, ...page.items.map(workflowTool)], ...nextCursorOf(page) };
    }),
  );
  serveResources(server, connection);
  servePrompts(server, connection);
  return server;
}
