import { parseArgs } from 'node:util';
import { messageOf } from '@belay/workflow-model';
import { figure } from '../measure.ts';
import { ROLES } from './cluster.ts';
import { planFaults } from './faults.ts';
import { breachesOf, judge } from './judge.ts';
import { planOrders } from './orders.ts';
import { play } from './play.ts';
import { openStage } from './stage.ts';
import { RETRY_AFTER_MS, UNDO } from './workflows.ts';

const PROCESSES = ROLES.flatMap((role) => [role, role]);
const RUNS_PER_ROUND = 1250;
const MOST_SHOWN = 5;

function readOptions() {
  const whole = (name: string, text: string, least: number, most: number) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new Error(`--${name} must be a whole number from ${least} to ${most}, not "${text}".`);
  };
  try {
    const { values } = parseArgs({
      options: {
        seed: { type: 'string', default: '1' },
        runs: { type: 'string', default: '5000' },
        reconciled: { type: 'boolean', default: false },
      },
    });
    return {
      seed: whole('seed', values.seed, 0, 2 ** 32),
      runs: whole('runs', values.runs, 100, 50_000),
      reconciled: values.reconciled,
    };
  } catch (error) {
    console.error(`${messageOf(error)}\nUsage: npm run chaos -- [--seed N] [--runs N] [--reconciled]`);
    return process.exit(2);
  }
}

const { seed, runs, reconciled } = readOptions();
// Exiting, unlike dying of the signal, ends the servers and the processes, paused ones too.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
const faults = planFaults(seed, Math.ceil(runs / RUNS_PER_ROUND));
const seconds = () => `${figure(performance.now() / 1000)} s`;
console.log(`Seed ${seed}: ${figure(runs)} runs and ${faults.length} faults, on ${PROCESSES.length} processes`);

const stage = await openStage(PROCESSES, reconciled);
const evidence = await play(stage, {
  seed,
  orders: planOrders(seed, runs),
  faults,
  launchesPerSecond: 40,
  // A queued run may have to wait for several runs before it, each of which waits for its second probe.
  patienceMs: 90_000 + (reconciled ? 3 * RETRY_AFTER_MS : 0),
  onFault: (name, launched) => console.log(`${seconds().padStart(7)}, ${String(launched).padStart(5)} runs: ${name}`),
}).finally(stage.close);

const verdict = judge(evidence, reconciled ? 'reconciled' : 'plain');
const show = (lines: readonly string[]) => {
  for (const line of lines.slice(0, MOST_SHOWN)) console.log(`        ${line}`);
  if (lines.length > MOST_SHOWN) console.log(`        and ${lines.length - MOST_SHOWN} more`);
};
console.log(
  `\nAfter ${seconds()}: ${figure(verdict.completed)} runs ended as planned, ${verdict.stopped} were stopped by their users, and ${verdict.failures.length} did neither`,
);
show(verdict.failures);
console.log(
  `${figure(verdict.calls)} tool calls, ${evidence.spoiled.length} answered with a 5xx after their effect, ${verdict.safeRepeats} safe repeats, ${verdict.probes} probes, ${verdict.unknownOutcomes} unknown outcomes, of which the tool never got ${verdict.unreceived}`,
);
const events = evidence.stories.flatMap((story) => story.events).length;
const duplicates = evidence.stories.flatMap(({ launched }) => launched.slice(1)).length;
const queued = evidence.stories.filter(({ wasQueued }) => wasQueued).length;
console.log(
  `${figure(events)} events, ${figure(duplicates)} duplicate launches, ${figure(queued)} runs that had to queue`,
);
const undos = evidence.ledger.filter(({ event, label }) => event === 'started' && label?.endsWith(UNDO)).length;
console.log(`${figure(undos)} undos`);
const ofOneRun = evidence.runs.reduce((longest, run) => Math.max(longest, run.longestStallMs), 0);
console.log(
  `The longest stall, with the faults' own time: ${figure(evidence.longestStallMs / 1000, 1)} s of all runs at once, ${figure(ofOneRun / 1000, 1)} s of one run\n`,
);
for (const [check, found] of Object.entries(verdict.breaches)) {
  console.log(`${found.length === 0 ? 'ok    ' : 'FAILED'}  ${check}`);
  show(found);
}
process.exitCode = breachesOf(verdict).length === 0 ? 0 : 1;
