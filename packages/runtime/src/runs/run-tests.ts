import { type CaseSettings, RecordedRun, writeCase } from '@belay/cases';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { type Principal, requireScope } from '../access/principal.ts';
import { journalEvents } from '../journal/journal-events.ts';
import { jsonValue } from '../json-value.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { RunStore } from '../ports/run-store.ts';
import { keyOfRun, runNotFound } from './run-access.ts';
import { isSettled } from './runs.ts';

export const runTestSchema = z
  .object({
    source: z.string().describe("The workflow's text, as the run had it."),
    cases: z.array(jsonValue).describe('As a test file writes them.'),
    problems: z.array(z.string()).describe('How the case differs from the run. Empty if it repeats it.'),
  })
  .meta({ id: 'RunTest' });

export type RunTest = z.infer<typeof runTestSchema>;

/** Turns recorded runs into test cases. */
export class RunTests {
  readonly #store: RunStore;
  readonly #plans: PlanCache;
  readonly #settings: CaseSettings;

  constructor(store: RunStore, plans: PlanCache, settings: CaseSettings) {
    this.#store = store;
    this.#plans = plans;
    this.#settings = settings;
  }

  async write(principal: Principal, id: string): Promise<RunTest> {
    requireScope(principal, 'read');
    const key = keyOfRun(principal, id);
    const found = await this.#store.get(key);
    if (!found) throw runNotFound(id);
    const { planHash, input, status, error } = found;
    const refuse = (reason: string) => new BelayError('invalid_request', `No test can be made of the run: ${reason}`);
    if (!isSettled(status)) throw refuse(`it is still ${status}. Try again once it has ended or is waiting.`);
    const given: JsonObject = JSON.parse(input);
    const recorded = new RecordedRun(await this.#plans.read(key.namespace, planHash), given);
    for await (const event of journalEvents(this.#store, key)) recorded.replay(event);
    if (recorded.state.status !== status)
      throw refuse(
        error === null ? 'it has moved on. Try again.' : `it was stopped from outside its steps, by ${error}`,
      );
    const { written, problems } = await writeCase(recorded, `repeats the run ${key.runId}`, {
      settings: this.#settings,
    }).catch((fault: unknown) => {
      throw fault instanceof BelayError ? refuse(fault.diagnostics[0]?.message ?? fault.message) : fault;
    });
    return { source: await this.#plans.source(key.namespace, planHash), cases: [written], problems };
  }
}
