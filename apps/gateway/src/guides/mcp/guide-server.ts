import { GUIDANCE_TOOL, type OfferedTool, offerTools, renderGuidance, renderGuidePrompt } from '@belay/workflow-model';
import type { Server, Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { createServer } from '../../mcp/calls/call.ts';
import { orProtocolError, outputSchemaOf, toolFailure, toolResult } from '../../mcp/calls/results.ts';
import type { Connection } from '../../mcp/transport/connection.ts';
import { callGuideTool, type GuideEndpoint, guideOutcomeShape } from './guide-call.ts';

const outputSchema = outputSchemaOf(guideOutcomeShape);
const guidanceSchema = outputSchemaOf({ text: z.string() });

/** The server at `/mcp/guides/{id}`. A stream may outlast a revision, so each request reads the guide again. */
export async function guideServer(connection: Connection, endpoint: GuideEndpoint): Promise<Server> {
  const { principal, problems } = connection;
  const { guides, tools, id } = endpoint;
  const { text: instructions } = renderGuidePrompt((await guides.open(principal, id)).guide);
  const capabilities = { tools: { listChanged: true } };
  const server = createServer(connection, { instructions, capabilities }, async (call, name, given) => {
    const published = await guides.open(principal, id);
    if (name !== GUIDANCE_TOOL) return callGuideTool(call, endpoint, { published, name, values: given });
    const { text, isError } = renderGuidance(published.guide, given.section_names);
    return isError ? toolFailure({ code: 'not_found', message: text }) : toolResult({ text });
  });
  server.setRequestHandler('tools/list', () =>
    orProtocolError(problems, async () => {
      const { guide } = await guides.open(principal, id);
      return { tools: offerTools(guide, await tools.list(principal, guide)).map(describeTool) };
    }),
  );
  return server;
}

function describeTool({ name, description, inputSchema, dangerous }: OfferedTool): Tool {
  const tool = { name, description, inputSchema: { ...inputSchema, type: 'object' as const } };
  if (name === GUIDANCE_TOOL)
    return { ...tool, outputSchema: guidanceSchema, annotations: { readOnlyHint: true, openWorldHint: false } };
  return { ...tool, outputSchema, ...(dangerous && { annotations: { destructiveHint: true } }) };
}
