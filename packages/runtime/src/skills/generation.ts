import type { Json } from '@belay/workflow-model';
import type { Principal } from '../access/principal.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import type { RunStore } from '../ports/run-store.ts';
import type { Run } from '../runs/run-view.ts';
import type { Runs } from '../runs/runs.ts';
import type { Signals } from '../scheduling/signals.ts';
import { checkSkillRequest } from './catalogue.ts';
import type { SkillRuns } from './skill-runs.ts';

interface GenerationOptions {
  readonly store: RunStore;
  readonly skillRuns: SkillRuns;
  readonly idempotency: Idempotency;
  readonly signals: Signals;
  readonly runs: Runs;
}

/** The `generate` skill as a plain run, for the API and the command line. */
export class Generation {
  readonly #options: GenerationOptions;

  constructor(options: GenerationOptions) {
    this.#options = options;
  }

  async launch(principal: Principal, input: Json, idempotencyKey?: string): Promise<Run> {
    checkSkillRequest(principal, 'generate', input);
    const { store, skillRuns, idempotency, signals, runs } = this.#options;
    // Creating a run that exists changes nothing, so after a crash it is simply done again.
    const start = async (runId: string) => {
      const key = { runId, namespace: principal.namespace };
      await store.create({ ...(await skillRuns.forSkill(principal, 'generate', input)), runId });
      signals.wakeNew(key);
      return runs.settle(key);
    };
    return idempotency.once(principal, idempotencyKey, {
      request: ['generate', input],
      carryOut: start,
      recover: start,
    });
  }
}
