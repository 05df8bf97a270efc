import type { AgentSettings } from '@belay/runtime';
import { readGate, readReconcile } from '@belay/workflow-model';
import type { z } from 'zod';
import type { FileReading } from './file-reading.ts';
import { readOAuth } from './read-oauth.ts';
import { readAccess } from './read-tools.ts';
import type { agentSchema } from './schema.ts';
import { readHeaders, readUrl } from './transport.ts';

export function readAgents(
  file: FileReading,
  written: Record<string, z.output<typeof agentSchema>>,
): Map<string, AgentSettings> {
  return new Map(
    Object.entries(written).map(([name, agent]) => {
      const { url, headers, repeatable, requires_approval, expose } = agent;
      const at = ['a2a_agents', name];
      const address = { url: readUrl(file, url, at), headers: readHeaders(file, headers, at) };
      const reconcile = readReconcile(file.checking, agent.reconcile, at, 'agent');
      return [
        name,
        {
          ...address,
          ...readOAuth(file, agent.oauth, at, address),
          repeatable,
          ...(expose && { expose: expose === true ? {} : expose }),
          ...(reconcile && { reconcile }),
          ...readGate(requires_approval),
          ...readAccess(agent),
        },
      ];
    }),
  );
}
