import { z } from 'zod';
import type { ToolDescription } from '../ports/tools.ts';
import { toolSchema } from './servers.ts';

const toolFacts = z.object({
  qualified_name: z.string().describe('Its name in patterns and policies, such as `crm.find`.'),
  requires_approval: z.boolean().describe('Whether belay.yaml asks for an approval of every call.'),
  has_policy: z.boolean().optional().describe('Whether a policy names it. Only an admin is told.'),
});

export const toolsetSchema = z
  .object({
    name: z.string(),
    roles: z
      .array(z.string())
      .nullable()
      .describe('A key needs one of them. Null if any key of the namespace will do.'),
    url: z.string().describe('Its MCP endpoint.'),
    search: z.boolean().describe('Whether it lists only `find_tools` and `call_tool`.'),
    tools: z.array(z.string()).describe('Its patterns, as belay.yaml has them.'),
    details: z
      .object({
        tools: z.array(toolSchema.extend(toolFacts.shape)),
        down: z.array(z.string()).describe('The servers that are down or slow, whose tools are left out.'),
      })
      .optional()
      .describe('With `details=true`.'),
  })
  .meta({ id: 'Toolset' });

export type Toolset = Omit<z.infer<typeof toolsetSchema>, 'details'> & {
  readonly details?: { readonly tools: (ToolDescription & z.infer<typeof toolFacts>)[]; readonly down: string[] };
};
