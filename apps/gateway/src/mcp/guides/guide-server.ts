import { GUIDANCE_TOOL, renderGuidance, renderGuidePrompt, type ServedTool } from '@belay/workflow-model';
import type { Server, Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { createServer } from '../calls/call.ts';
import { orProtocolError, outputSchemaOf, toolFailure, toolResult } from '../calls/results.ts';
import type { Connection } from '../transport/connection.ts';
import { callGuideTool, type GuideEndpoint, guideOutcomeShape } from './guide-call.ts';

const outputSchema = outputSchemaOf(guideOutcomeShape);
const guidanceSchema = outputSchemaOf({ text: z.string() });

/** The server at `/mcp/guides/{id}`. A stream may outlast a revision, so each request reads the guide again. */
export async function guideServer(connection: Connection, endpoint: GuideEndpoint): Promise<Server> {
  const { principal, infrastructure } = connection;
  const { calls, id } = endpoint;
  const { text: instructions } = renderGuidePrompt((await calls.open(principal, id)).guide);
  const capabilities = { tools: { listChanged: true } };
  const server = createServer(connection, { instructions, capabilities }, async (call, name, given) => {
    const published = await calls.open(principal, id);
    if (name !== GUIDANCE_TOOL) return callGuideTool(call, endpoint, { published, tool: name, values: given });
    const { text, isError } = renderGuidance(published.guide, given.section_names);
    return isError ? toolFailure({ code: 'not_found', message: text }) : toolResult({ text });
  });
  server.setRequestHandler('tools/list', () =>
    orProtocolError(infrastructure, async () => {
      const { guide } = await calls.open(principal, id);
      const tools = (await calls.tools(principal, guide)).map(describeTool);
      const { guidanceTool } = renderGuidePrompt(guide);
      if (!guidanceTool) return { tools };
      const guidance = { ...guidanceTool, inputSchema: asInputSchema(guidanceTool), outputSchema: guidanceSchema };
      return { tools: [...tools, { ...guidance, annotations: { readOnlyHint: true, openWorldHint: false } }] };
    }),
  );
  return server;
}

function describeTool(tool: ServedTool): Tool {
  const { name, description, gated, dangerous } = tool;
  const notes = [dangerous && 'The guide marks it as dangerous.', gated && "Each call waits for a person's approval."];
  return {
    name,
    description: [description, ...notes].filter(Boolean).join('\n\n'),
    inputSchema: asInputSchema(tool),
    outputSchema,
    ...(dangerous && { annotations: { destructiveHint: true } }),
  };
}

function asInputSchema({ inputSchema }: Pick<ServedTool, 'inputSchema'>): Tool['inputSchema'] {
  return { ...inputSchema, type: 'object' };
}
