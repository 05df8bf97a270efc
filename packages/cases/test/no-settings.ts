import type { CaseSettings } from '../src/index.ts';

const MIB = 1024 * 1024;

export const NO_SETTINGS: CaseSettings = {
  servers: new Map(),
  services: new Map(),
  agents: new Map(),
  guides: { judge: 'human' },
  limits: { activations: 200_000, resultBytes: 16 * MIB, runBytes: 256 * MIB, callTimeoutMs: 600_000, agentTurns: 10 },
};
