import type { ToolSettings } from '@belay/runtime';
import type { z } from 'zod';
import type { toolSchema } from './schema.ts';

/** Reads a server's `tools`, or a service's `methods`. */
export function readTools(written: Record<string, z.output<typeof toolSchema>>): Map<string, ToolSettings> {
  return new Map(
    Object.entries(written).map(([name, tool]) => [
      name,
      {
        ...(tool.repeatable !== undefined && { repeatable: tool.repeatable }),
        ...(tool.requires_approval !== undefined && { requiresApproval: tool.requires_approval }),
        ...(tool.idempotency_argument !== undefined && { idempotencyArgument: tool.idempotency_argument }),
        ...(tool.asks_for_input !== undefined && { asksForInput: tool.asks_for_input }),
      },
    ]),
  );
}
