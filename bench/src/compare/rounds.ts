import { drive, figure, median } from '../measure.ts';
import { cpuOfTrees } from '../usage.ts';
import type { Contender } from './contender.ts';
import { isRight, type Shape, stepsOf } from './job.ts';

export interface Workload {
  readonly title: string;
  readonly shape: Shape;
  readonly inFlight: number;
  /** For runs so long that a usual round would be mostly its start and its end. */
  readonly roundSeconds?: number;
}

/** Medians over the rounds. */
export interface Result {
  readonly name: string;
  readonly stepsPerSecond: number;
  readonly jobMs: number;
  readonly cpuMsPerStep: number;
}

const ROUNDS = 5;
const ROUND_SECONDS = 3;
const WARM_UP_SECONDS = 6;

interface Entry {
  readonly name: string;
  readonly contender: Contender;
  readonly workload: Workload;
}

export function compare(contenders: readonly Contender[], workload: Workload, ...more: Entry[]): Promise<Result[]> {
  const entries = contenders.map((contender) => ({ name: contender.name, contender, workload }));
  return takeTurns(workload.title, [...entries, ...more]);
}

/**
 * Turns spread a noisy minute over all, and their order is reversed each round, so that none always follows the same
 * one's deferred work. Prints a table, and gives a result for each entry.
 */
async function takeTurns(title: string, entries: readonly Entry[]): Promise<Result[]> {
  const rounds = new Map(entries.map((entry): [Entry, Result[]] => [entry, []]));
  for (const { contender, workload } of entries) await round(contender, workload, WARM_UP_SECONDS);
  for (let n = 0; n < ROUNDS; n++) {
    for (const entry of n % 2 === 0 ? entries : entries.toReversed())
      rounds
        .get(entry)
        ?.push(await round(entry.contender, entry.workload, entry.workload.roundSeconds ?? ROUND_SECONDS));
  }

  console.log(`\n${title}`);
  return [...rounds].map(([{ name }, own]) => {
    const middle = (field: Exclude<keyof Result, 'name'>) => median(own.map((result) => result[field]));
    const [stepsPerSecond, jobMs, cpuMsPerStep] = [middle('stepsPerSecond'), middle('jobMs'), middle('cpuMsPerStep')];
    const rates = own.map((result) => result.stepsPerSecond);
    const range = `(${figure(Math.min(...rates))} to ${figure(Math.max(...rates))})`;
    console.log(
      `  ${name.padEnd(22)}${figure(stepsPerSecond).padStart(7)} steps/s ${range.padEnd(19)}` +
        `${figure(jobMs, 1).padStart(8)} ms a run ${figure(cpuMsPerStep, 3).padStart(7)} ms of CPU a step`,
    );
    return { name, stepsPerSecond, jobMs, cpuMsPerStep };
  });
}

/** Starts jobs for `seconds`, and waits for those that it has started. */
export async function round(contender: Contender, { shape, inFlight }: Workload, seconds: number): Promise<Result> {
  const { name, pids } = contender;
  const [cpuBefore, deadline] = [cpuOfTrees(pids), performance.now() + seconds * 1000];
  const done = await drive(
    () => performance.now() < deadline,
    inFlight,
    async (value) => {
      const job = { ...shape, value };
      const result = await contender.run(job);
      if (!isRight(job, result))
        throw new Error(`${name} gave ${JSON.stringify(result)?.slice(0, 200)} for ${JSON.stringify(job)}.`);
    },
  );
  const steps = done.latencies.length * stepsOf(shape);
  const cpuMsPerStep = ((cpuOfTrees(pids) - cpuBefore) * 1000) / steps;
  return { name, stepsPerSecond: steps / done.seconds, jobMs: median(done.latencies), cpuMsPerStep };
}
