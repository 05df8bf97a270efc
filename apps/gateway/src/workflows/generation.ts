import {
  checkSkillRequest,
  Idempotency,
  type Principal,
  type Run,
  RunStore,
  Runs,
  Signals,
  SkillRuns,
} from '@belay/runtime';
import type { Json } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

/** The `generate` skill as a plain run, for the API and the command line. */
@Injectable()
export class Generation {
  constructor(
    private readonly store: RunStore,
    private readonly skillRuns: SkillRuns,
    private readonly idempotency: Idempotency,
    private readonly signals: Signals,
    private readonly runs: Runs,
  ) {}

  async launch(principal: Principal, input: Json, idempotencyKey?: string): Promise<Run> {
    checkSkillRequest(principal, 'generate', input);
    const { store, skillRuns, idempotency, signals, runs } = this;
    // Creating a run that exists changes nothing, so after a crash it is simply done again.
    const start = async (runId: string) => {
      const key = { runId, namespace: principal.namespace };
      await store.create({ ...(await skillRuns.forSkill(principal, 'generate', input)), runId });
      signals.wakeNew(key);
      return runs.read(key);
    };
    return idempotency.once(principal, idempotencyKey, {
      request: ['generate', input],
      carryOut: start,
      recover: start,
    });
  }
}
