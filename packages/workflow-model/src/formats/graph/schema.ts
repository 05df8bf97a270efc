import { z } from 'zod';
import { anyMapping, toJsonSchema, word } from '../../shape/fields.ts';
import type { JsonObject } from '../../values/json.ts';
import { callOptionsSchema } from '../call-options.ts';
import { compensateField } from '../compensate.ts';
import { stepIdSchema } from '../identifiers.ts';
import { reconcileField } from '../reconcile.ts';
import { workflowFields } from '../workflow-fields.ts';

const plainNodeSchema = z.strictObject({
  id: stepIdSchema.describe('Names the node in edges, references and results.'),
  type: z.enum(['mcp_call']).optional(),
  mcp_server: word.describe('A configured or built-in MCP server.'),
  tool: word.describe('A tool of that server.'),
  params: anyMapping
    .optional()
    .describe('The arguments. Text may hold ${node.field}, ${params.name}, ${env:NAME} and ${{ an expression }}.'),
  position: anyMapping.optional().describe('Where an editor draws the node.'),
  ...callOptionsSchema.shape,
  reconcile: reconcileField,
});

const plainAgentNodeSchema = plainNodeSchema.omit({ mcp_server: true, tool: true }).extend({
  type: z.enum(['a2a_call']),
  agent: word.describe('One of a2a_agents in belay.yaml.'),
  skill: word.optional(),
});

export const undoSchema = plainNodeSchema.omit({ id: true, position: true });
export const agentUndoSchema = plainAgentNodeSchema.omit({ id: true, position: true });

const compensate = compensateField(
  z.union([undoSchema.partial({ mcp_server: true }), agentUndoSchema.partial({ type: true, agent: true })]),
);

export const nodeSchema = plainNodeSchema.extend({ compensate });
export const agentNodeSchema = plainAgentNodeSchema.extend({ compensate });

export const edgeSchema = z.strictObject({
  source: word.describe('The node that runs first.'),
  target: word.describe('The node that waits for it.'),
});

export const graphSchema = z.strictObject({
  ...workflowFields,
  nodes: z.array(z.union([nodeSchema, agentNodeSchema])).min(1),
  edges: z.array(edgeSchema).optional(),
});

export function graphJsonSchema(): JsonObject {
  return toJsonSchema(graphSchema, 'Belay graph workflow');
}
