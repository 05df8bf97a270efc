import { z } from 'zod';
import { anyMapping, anyValue, listOf, word } from '../../../shape/fields.ts';
import { gateSchema } from '../../approval.ts';
import { modelKeys } from './model-keys.ts';

const handoffSchema = z.strictObject({ agent_id: word, description: z.string().optional() });

export const agentSchema = z.strictObject({
  id: word.optional().describe('Required when the agents are a list.'),
  name: z.string().optional(),
  description: z.string().optional().describe('Tells an agent that has this one as a tool when to ask it.'),
  ...modelKeys.shape,
  instructions: z.string().optional().describe('The system prompt, sent as it is written.'),
  tools: listOf(word)
    .optional()
    .describe(
      'Ids under "tools", server.tool, server.* for all of an MCP server, agent:id for another of the agents, workflow:id, or a2a:name for an A2A agent.',
    ),
  handoffs: listOf(z.preprocess((value) => (typeof value === 'string' ? { agent_id: value } : value), handoffSchema))
    .optional()
    .describe('The agents that it may transfer to.'),
  max_turns: z.int().min(1).optional().describe('Default: limits.agent_turns.'),
  max_tokens: z.int().min(1).optional().describe('The most that the model may write in one step, over all turns.'),
});

const parameterSchema = z.strictObject({
  name: word,
  type: z.enum(['string', 'integer', 'number', 'boolean', 'array', 'object']).optional().describe('Default string.'),
  required: z.boolean().optional().describe('Default false.'),
  description: z.string().optional(),
  enum: listOf(anyValue).optional().describe('The values that it may have.'),
  items: anyMapping.optional().describe("The JSON Schema of an array's items."),
});

export const toolSchema = z.strictObject({
  id: word.optional().describe('Required when the tools are a list.'),
  description: z.string().optional().describe('Tells the model when to use the tool.'),
  parameters: listOf(parameterSchema).optional(),
  service: word.describe('A service in belay.yaml, else the MCP server of that name.'),
  method: word,
  requires_approval: gateSchema.optional().describe('Whether someone must approve each call.'),
});

/** For editors: either a mapping by id or a list. */
export const byIdOrList = (entry: z.ZodType) => z.union([z.record(z.string(), entry), z.array(entry)]).optional();
