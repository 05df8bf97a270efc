import { type Findings, Report } from '../diagnostics/report.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';
import type { Plan } from '../plan/plan.ts';

/** Checks the A2A agents that a plan names against those of the settings. It contacts none of them. */
export function checkPeers(plan: Plan, configured: readonly string[], file?: string): Findings['errors'] {
  const report = new Report(file);
  for (const { agent, site, near } of plan.peers ?? []) {
    if (configured.includes(agent) || report.isFull()) continue;
    const hint =
      didYouMean(agent, near === undefined ? configured : [near, ...configured]) ??
      'Define it under "agents", or an A2A agent of that name under a2a_agents in belay.yaml. If it is there, check its namespaces.';
    report.error(site, { code: 'unknown_agent', message: `There is no agent ${quote(agent)}.`, hint });
  }
  return report.findings().errors;
}
