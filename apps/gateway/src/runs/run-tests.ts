import { RecordedRun, writeCase } from '@belay/cases';
import {
  isSettled,
  journalEvents,
  keyOfRun,
  PlanCache,
  type Principal,
  RunStore,
  type RunTest,
  requireScope,
  runNotFound,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

/** Turns recorded runs into test cases. */
@Injectable()
export class RunTests {
  constructor(
    private readonly store: RunStore,
    private readonly plans: PlanCache,
    private readonly settings: Settings,
  ) {}

  async write(principal: Principal, id: string): Promise<RunTest> {
    requireScope(principal, 'read');
    const key = keyOfRun(principal, id);
    const found = await this.store.get(key);
    if (!found) throw runNotFound(id);
    const { planHash, input, status, error } = found;
    const refuse = (reason: string) => new BelayError('invalid_request', `No test can be made of the run: ${reason}`);
    if (!isSettled(status)) throw refuse(`it is still ${status}. Try again once it has ended or is waiting.`);
    const given: JsonObject = JSON.parse(input);
    const recorded = new RecordedRun(await this.plans.read(key.namespace, planHash), given);
    for await (const event of journalEvents(this.store, key)) recorded.replay(event);
    if (recorded.state.status !== status)
      throw refuse(
        error === null ? 'it has moved on. Try again.' : `it was stopped from outside its steps, by ${error}`,
      );
    const { written, problems } = await writeCase(recorded, `repeats the run ${key.runId}`, {
      settings: this.settings,
    }).catch((fault: unknown) => {
      throw fault instanceof BelayError ? refuse(fault.diagnostics[0]?.message ?? fault.message) : fault;
    });
    return { source: await this.plans.source(key.namespace, planHash), cases: [written], problems };
  }
}
