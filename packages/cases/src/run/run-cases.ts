import type { RunStatus } from '@belay/engine';
import { describeEvent, listBlocks, type Plan, type Position, quote, runKeysProblem } from '@belay/workflow-model';
import type { Lock } from '@belay/workflow-model/lock';
import type { TestCase } from '../file/test-case.ts';
import { CaseFailure, type Mismatch } from './case-failure.ts';
import { CaseRun } from './case-run.ts';
import { compare } from './compare.ts';
import { excerpt } from './differences.ts';
import type { CaseSettings } from './settings.ts';
import { TimeBudget } from './time-budget.ts';

const MOST_PROBLEMS = 20;
const LONGEST_PROBLEM = 1000;
export const TIME_LIMIT_MS = 60_000;

export interface RunOptions {
  /** Gates and limits. */
  readonly settings: CaseSettings;
  /** The tools' schemas and annotations. */
  readonly lock?: Lock | undefined;
  /** For all the cases together. Past it, or once the signal fires, those that are left fail. */
  readonly timeLimitMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface CaseResult extends Position {
  readonly name: string;
  readonly passed: boolean;
  /** The run's, when the case ended. */
  readonly status: RunStatus;
  readonly problems: readonly (Position & { readonly message: string })[];
  /** Remarks on the mocks and answers that a passing case did not use. */
  readonly notes: readonly string[];
  readonly duration_ms: number;
}

export interface TestReport {
  readonly passed: number;
  readonly failed: number;
  readonly cases: readonly CaseResult[];
  /** The ids of the steps that no case reached. */
  readonly unreached: readonly string[];
}

export async function runCases(plan: Plan, cases: readonly TestCase[], options: RunOptions): Promise<TestReport> {
  const budget = new TimeBudget(options.timeLimitMs ?? TIME_LIMIT_MS, options.signal);
  const unreached = new Set(listBlocks(plan.root).flatMap(({ step }) => (isWrittenByAuthor(plan, step) ? [step] : [])));
  const results: CaseResult[] = [];
  for (const testCase of cases) {
    const began = performance.now();
    const { run, mismatches } = await playCase(plan, testCase, options, budget);
    for (const step of run.reached) unreached.delete(step);
    const place = (at: Mismatch['at']) => {
      const { line, column } = testCase.locate(at);
      return { line, column };
    };
    const passed = mismatches.length === 0;
    results.push({
      name: testCase.name,
      passed,
      status: run.state.status,
      ...place([]),
      problems: mismatches.map(({ at, message }) => ({ message: excerpt(message, 0, LONGEST_PROBLEM), ...place(at) })),
      notes: passed ? notesOn(run).slice(0, MOST_PROBLEMS) : [],
      duration_ms: Math.round(performance.now() - began),
    });
  }
  const passed = results.filter((result) => result.passed).length;
  return { passed, failed: results.length - passed, cases: results, unreached: [...unreached] };
}

export async function playCase(
  plan: Plan,
  testCase: TestCase,
  { settings, lock }: RunOptions,
  budget: TimeBudget,
): Promise<{ run: CaseRun; mismatches: Mismatch[] }> {
  const run = new CaseRun(plan, testCase, settings, lock);
  const refusal = plan.keys && runKeysProblem(plan, testCase.input);
  if (refusal) return { run, mismatches: [{ at: ['input'], message: refusal }] };
  let stop = await budget.yieldAndCheck();
  try {
    while (stop === undefined && run.step()) if (budget.shouldYield) stop = await budget.yieldAndCheck();
  } catch (error) {
    if (error instanceof CaseFailure) return { run, mismatches: [error] };
    throw error;
  }
  if (stop !== undefined) return { run, mismatches: [{ at: [], message: stop }] };
  const mismatches: Mismatch[] = [];
  for (const mismatch of compare(testCase.expect, run)) if (mismatches.push(mismatch) === MOST_PROBLEMS) break;
  return { run, mismatches };
}

/**
 * Whether the author wrote this step. In a guide, an id such as `step:part` is a question that Belay adds for a step.
 */
function isWrittenByAuthor({ format }: Plan, step: string | undefined): step is string {
  return step !== undefined && !(format === 'guide' && step.includes(':'));
}

function notesOn({ calls, answers, timeouts, events }: CaseRun): string[] {
  const supplies = Object.entries({ mocks: calls.mocks, answers, timeouts });
  const unused = supplies.flatMap(([section, supply]) =>
    supply.leftOver().map(({ key, used, given }) => {
      const amount = used === 0 ? 'was not used' : `has ${given}, and only ${used} ${used === 1 ? 'was' : 'were'} used`;
      return `${quote(key)} under ${section} ${amount}.`;
    }),
  );
  return [...unused, ...events.untaken.map((event) => `No step took ${describeEvent(event)}.`)];
}
