import type { AgentSettings } from '@belay/runtime';
import type { z } from 'zod';
import type { FileReading } from './file-reading.ts';
import type { agentSchema } from './schema.ts';
import { readHeaders, readUrl } from './transport.ts';

export function readAgents(
  file: FileReading,
  written: Record<string, z.output<typeof agentSchema>>,
): Map<string, AgentSettings> {
  return new Map(
    Object.entries(written).map(([name, { url, headers, repeatable, requires_approval, namespaces }]) => {
      const at = ['a2a_agents', name];
      const address = { url: readUrl(file, url, at), headers: readHeaders(file, headers, at) };
      return [name, { ...address, repeatable, requiresApproval: requires_approval, namespaces }];
    }),
  );
}
