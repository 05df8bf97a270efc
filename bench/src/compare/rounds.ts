import { drive, figure, median } from '../measure.ts';
import { cpuOfTrees } from '../usage.ts';
import type { Contender } from './contender.ts';
import { expectedOf, type Shape, stepsOf } from './job.ts';

export interface Workload {
  readonly title: string;
  readonly shape: Shape;
  readonly inFlight: number;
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

/** The contenders take turns, so that a noisy minute hits them all. Prints a table, and gives a result for each. */
export async function compare(contenders: readonly Contender[], workload: Workload): Promise<Result[]> {
  const rounds = new Map(contenders.map((contender): [Contender, Result[]] => [contender, []]));
  for (const contender of contenders) await round(contender, workload, WARM_UP_SECONDS);
  for (let n = 0; n < ROUNDS; n++)
    for (const [contender, own] of rounds) own.push(await round(contender, workload, ROUND_SECONDS));

  console.log(`\n${workload.title}`);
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
      if (result !== expectedOf(job))
        throw new Error(`${name} gave ${JSON.stringify(result)} for ${JSON.stringify(job)}.`);
    },
  );
  const steps = done.latencies.length * stepsOf(shape);
  const cpuMsPerStep = ((cpuOfTrees(pids) - cpuBefore) * 1000) / steps;
  return { name, stepsPerSecond: steps / done.seconds, jobMs: median(done.latencies), cpuMsPerStep };
}
