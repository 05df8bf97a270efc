import { callersOf } from '@belay/engine';
import {
  caseSettingsOf,
  DocumentWork,
  isRefusal,
  isSettled,
  journalEntries,
  keyOfRun,
  PlanCache,
  type Principal,
  RunStore,
  type RunTest,
  requireScope,
  runNotFound,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

/** Turns recorded runs into test cases. */
@Injectable()
export class RunTests {
  constructor(
    private readonly store: RunStore,
    private readonly plans: PlanCache,
    private readonly settings: Settings,
    private readonly documents: DocumentWork,
  ) {}

  async write(principal: Principal, id: string): Promise<RunTest> {
    requireScope(principal, 'read');
    const key = keyOfRun(principal, id);
    const found = await this.store.get(key);
    if (!found) throw runNotFound(id);
    const { planHash, input, status, error } = found;
    const refuse = (reason: string) => new BelayError('invalid_request', `No test can be made of the run: ${reason}`);
    const plan = await this.plans.read(key.namespace, planHash);
    if (plan.relayedStep !== undefined)
      throw refuse('it is one call that Belay passed on to a tool or an agent, and has no workflow to test.');
    if (!isSettled(status)) throw refuse(`it is still ${status}. Try again once it has ended or is waiting.`);
    const entries = await Array.fromAsync(journalEntries(this.store, key));
    const size = entries.reduce((sum, entry) => sum + entry.events.length + entry.records.length, input.length);
    const settings = caseSettingsOf(this.settings);
    const caller = settings.policies?.length ? { ...callersOf(found)[0], namespace: key.namespace } : undefined;
    const recording = { name: `repeats the run ${key.runId}`, plan, input, entries, status, settings, caller };
    const made = await this.documents
      .runInThread(key.namespace, 'writeCase', recording, { size })
      .catch((fault: unknown) => {
        throw isRefusal(fault) ? refuse(fault.diagnostics[0]?.message ?? fault.message) : fault;
      });
    if (!made)
      throw refuse(
        error === null ? 'it has moved on. Try again.' : `it was stopped from outside its steps, by ${error}`,
      );
    const { written, problems } = made;
    return { source: await this.plans.source(key.namespace, planHash), cases: [written], problems };
  }
}
