import { z } from 'zod';
import { named, positiveDuration, toJsonSchema } from '../../shape/fields.ts';
import type { JsonObject } from '../../values/json.ts';
import { workflowFields } from '../workflow-fields.ts';
import { agentSchema, byIdOrList, toolSchema } from './agents/schema.ts';
import { conditionSchemas } from './conditions.ts';
import { serverSchema } from './servers.ts';
import { nestedSteps } from './step-fields.ts';
import { STEP_TYPES } from './step-types/index.ts';

export const headerSchema = z.strictObject({
  ...workflowFields,
  timeout: positiveDuration.optional().describe('How long a run may take, waits included.'),
});

export function stepsJsonSchema(): JsonObject {
  const whole = headerSchema.extend({
    agents: byIdOrList(agentSchema),
    tools: byIdOrList(toolSchema),
    mcp_servers: named(serverSchema).optional(),
    steps: nestedSteps,
  });
  const define = (title: string, forms: readonly z.ZodType[]): JsonObject => {
    const { $schema: _, ...definition } = toJsonSchema(z.union(forms), title);
    return definition;
  };
  const steps = [...STEP_TYPES.values()].map(({ schema }) => schema);
  return {
    ...toJsonSchema(whole, 'Belay steps workflow'),
    definitions: { step: define('Step', steps), condition: define('Condition', conditionSchemas) },
  };
}
