import { z } from 'zod';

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
  })
  .meta({ id: 'Toolset' });

export type Toolset = z.infer<typeof toolsetSchema>;
