import { isDeepStrictEqual } from 'node:util';
import type { LedgerEntry } from '@belay/testkit';
import { type Evidence, hasEnded, type StoredRun, type Story } from './evidence.ts';
import { KINDS, type Kind, LANE_LIMIT, orderOf, PROBE_TOOL, UNDO } from './workflows.ts';

/** Of the runs that their users did not stop. */
const LEAST_SUCCESS = 0.99;

interface Call extends LedgerEntry {
  /** Its place in the ledger. */
  readonly place: number;
}

/** All that is known of one order. */
interface File {
  readonly story: Story;
  readonly kind: Partial<Kind>;
  readonly run: StoredRun | undefined;
  readonly family: readonly StoredRun[];
  /** By step, without the probes. */
  readonly calls: ReadonlyMap<string, readonly Call[]>;
}

/** Each gives what is wrong with one order, if anything is. */
const CHECKS: Readonly<Record<string, (file: File) => string | false | undefined>> = {
  'No accepted run is lost': ({ story, run }) => story.runId !== null && !run && `${story.runId} is gone`,

  'No launch makes two runs': ({ family }) =>
    new Set(family.map(({ isChild, isUndo }) => (isUndo ? 'undo' : isChild))).size < family.length &&
    `it has the runs ${family.map(({ id }) => id).join(', ')}`,

  'Every launch with one key gives the same run': ({ story: { launched } }) =>
    new Set(launched).size > 1 && `its user was given ${launched.join(', ')}`,

  'Each event is taken once, in order, by its own run': ({ story: { events }, kind: { hearers = [] }, calls }) => {
    const heard = hearers.flatMap((step, n) =>
      (calls.get(step) ?? []).map((call) => ({ step, call, sent: events[n] })),
    );
    const wrong = heard.find(({ call, sent }) => call.arguments.value !== sent);
    return wrong && `${wrong.step} got ${JSON.stringify(wrong.call.arguments.value)}, and its event had ${wrong.sent}`;
  },

  'Every run ends after the faults stop': ({ story, family }) => {
    const live = family.find(({ status, openItems }) => !hasEnded(status) || openItems > 0);
    if (live) return `${live.id} is ${live.status}, with ${live.openItems} open items`;
    return !story.told && `its user was never told of an end: ${story.trouble}`;
  },

  'Each run has one final state': ({ story: { told }, run, family }) => {
    const torn = family.find(({ status, endings }) => hasEnded(status) && !isDeepStrictEqual(endings, [status]));
    if (torn) return `${torn.id} is ${torn.status}, and its journal says [${torn.endings.join(', ')}]`;
    const final = run && { status: run.status, output: run.output };
    const differs = told !== null && final !== undefined && !isDeepStrictEqual(told, final);
    return differs && `its user was told ${JSON.stringify(told)}, and it is now ${JSON.stringify(final)}`;
  },

  'No unsafe call is repeated': ({ story, calls }) => {
    const asked = ({ label }: Call) => story.retried.filter((retried) => retried === label).length;
    const [step, made] =
      [...calls].find(([, all]) => all.some((call) => !isSafe(call) && all.length > 1 + asked(call))) ?? [];
    return made && `${step} was called ${made.length} times`;
  },

  'A repeated call keeps its key': ({ calls }) => {
    const [step] = [...calls].find(([, all]) => all.some(({ key }) => key === null || key !== all[0]?.key)) ?? [];
    return step !== undefined && `${step} had no key, or more than one`;
  },

  'Each effect of a run that did not complete is undone once, latest first': ({ story, kind, run, calls }) => {
    if (!run || !hasEnded(run.status) || run.status === 'completed') return false;
    const isGivenUp = (step: string) => story.givenUp.includes(`${story.order.input.name} ${step}`);
    const steps = (kind.undoable ?? []).filter((step) => !isGivenUp(step) && !isGivenUp(step + UNDO));
    // A second undo is a repeated unsafe call, which another check finds.
    const placeOf = (step: string) => calls.get(step)?.[0]?.place;
    const wrong = steps.find((step) => calls.has(step) !== calls.has(step + UNDO));
    if (wrong) return calls.has(wrong) ? `${wrong} was not undone` : `${wrong} was undone, and never called`;
    const made = steps.filter((step) => calls.has(step));
    const places = [...made, ...made.toReversed().map((step) => step + UNDO)].map((step) => placeOf(step) ?? 0);
    if (places.some((place, n) => place < (places[n - 1] ?? 0))) return `its calls came at ${places.join(', ')}`;
    const isMisreported = made.length > 0 && story.givenUp.length === 0 && run.compensation !== 'completed';
    return isMisreported && `its compensation is ${run.compensation}`;
  },

  'No gated call is made without approval': ({ story, calls }) => {
    const isApproved = (call: Call) =>
      story.approvals.some(
        (given) => given.afterEntries <= call.place && isDeepStrictEqual(given.arguments, call.arguments),
      );
    const rogue = calls.get('gated')?.find((call) => !isApproved(call));
    return rogue && `nobody had approved ${JSON.stringify(rogue.arguments)}`;
  },

  'A completed run made all its calls, and has their result': ({ story: { order, wasStopped }, kind, run, calls }) => {
    // A step that its user fails may lead on to the end, through `on_error`.
    if (run?.status !== 'completed' || wasStopped) return false;
    const { unsafe = [], safe = [] } = kind;
    const missing = [...unsafe, ...safe].find(
      (step) => !calls.has(step) && !(step === 'gated' && order.verdict === 'refuse'),
    );
    if (missing !== undefined) return `${missing} was never called`;
    const last = order.workflow === 'agent' ? undefined : calls.get('gated')?.[0]?.arguments;
    const expected = { value: (last ?? order.input).value };
    return !isDeepStrictEqual(run.output, expected) && `its output is ${JSON.stringify(run.output)}`;
  },
};

function isSafe({ tool }: Call): boolean {
  return tool === 'read' || tool === 'upsert';
}

function filesOf({ stories, runs, ledger }: Evidence): File[] {
  const families = Map.groupBy(runs, ({ name }) => name);
  const started = ledger.flatMap((entry, place) => (entry.event === 'started' ? [{ ...entry, place }] : []));
  const byOrder = Map.groupBy(
    started.filter(({ tool }) => tool !== PROBE_TOOL),
    ({ label }) => orderOf(label),
  );
  return stories.map((story) => {
    const { name } = story.order.input;
    const family = families.get(name) ?? [];
    const calls = Map.groupBy(byOrder.get(name) ?? [], ({ label }) => label?.split(' ')[1] ?? '');
    return {
      story,
      kind: KINDS[story.order.workflow] ?? {},
      family,
      run: family.find(({ id }) => id === story.runId),
      calls,
    };
  });
}

/** A cancelled run's last call may reach the tool after the run has given up its place, so only completed runs count. */
function crowdedQueues(files: readonly File[]): string[] {
  const turns = files.flatMap(({ story: { order }, kind, run, calls }) => {
    const [from, to] = (kind.turn ?? []).map((step) => calls.get(step)?.[0]?.place);
    return run?.status === 'completed' && from !== undefined && to !== undefined ? [{ ...order.input, from, to }] : [];
  });
  return turns.flatMap(({ lane, from: moment }) => {
    const inside = turns.filter((turn) => turn.lane === lane && turn.from <= moment && moment <= turn.to);
    return inside.length > LANE_LIMIT ? [`${inside.map(({ name }) => name).join(', ')} were under way at once`] : [];
  });
}

/** `gentle` is a load that met no crash. In a `reconciled` one, every unsafe tool has a probe. */
export type Mode = 'plain' | 'gentle' | 'reconciled';

export interface Verdict {
  /** By check, what broke it. An empty list is a pass. */
  readonly breaches: Readonly<Record<string, readonly string[]>>;
  readonly completed: number;
  readonly stopped: number;
  /** The runs that neither completed nor were stopped by their users. */
  readonly failures: readonly string[];
  readonly calls: number;
  readonly safeRepeats: number;
  readonly probes: number;
  readonly unknownOutcomes: number;
  /** Of the unknown outcomes, those for calls that the tool never got. */
  readonly unreceived: number;
}

/** Effects are counted in the tool server's record, never in Belay's. */
export function judge(evidence: Evidence, mode: Mode = 'plain'): Verdict {
  const isGentle = mode === 'gentle';
  const files = filesOf(evidence);
  const named = (check: (file: File) => string | false | undefined) =>
    files.flatMap((file) => {
      const problem = check(file);
      return problem ? [`${file.story.order.workflow} ${file.story.order.input.name}: ${problem}`] : [];
    });
  const failures = named(
    ({ story, kind: { ending = 'completed' }, run }) =>
      !story.wasStopped && run?.status !== ending && `${run?.status ?? 'no run'} ${run?.error?.message ?? ''}`,
  );
  const stopped = files.filter(({ story }) => story.wasStopped).length;
  const meant = files.length - stopped;
  const completed = meant - failures.length;
  const made = files.flatMap(({ calls }) => Array.from(calls.values()));
  const safeRepeats = made.flatMap((all) => all.slice(1)).filter(isSafe).length;
  const unknownOutcomes = evidence.runs.reduce((sum, run) => sum + run.unknownOutcomes, 0);
  const probes = evidence.ledger.filter(({ event, tool }) => event === 'started' && tool === PROBE_TOOL).length;
  const interrupted = mode === 'reconciled' ? probes : unknownOutcomes + safeRepeats;
  const isEnough = completed > files.length / 2 && completed >= meant * (isGentle ? 1 : LEAST_SUCCESS);
  const spoiled = new Set<string | null>(evidence.spoiled);
  const isUnsafeSpoiled = made.flat().some((call) => !isSafe(call) && spoiled.has(call.label));
  const breaches = {
    ...Object.fromEntries(Object.entries(CHECKS).map(([name, check]) => [name, named(check)])),
    'No queue has more runs under way than its limit': crowdedQueues(files),
    'Enough runs succeed': isEnough ? [] : [`only ${completed} of ${files.length} did`, ...failures],
    'No process ends by itself, and no request gets a 500': evidence.mishaps,
    ...(mode !== 'plain' && {
      'No outcome is unknown': named(({ family }) => family.some((run) => run.unknownOutcomes > 0) && 'one was'),
    }),
    ...(!isGentle && {
      'The faults interrupt calls': interrupted > 0 ? [] : ['none was, so nothing is shown'],
      'A proxy answers 5xx after unsafe effects': isUnsafeSpoiled ? [] : ['it never did, so nothing is shown'],
    }),
  };
  const unreceived = evidence.stories.reduce((sum, story) => sum + story.unreceived, 0);
  return {
    breaches,
    completed,
    stopped,
    failures,
    calls: made.flat().length,
    safeRepeats,
    probes,
    unknownOutcomes,
    unreceived,
  };
}

export function breachesOf({ breaches }: Verdict): [string, readonly string[]][] {
  return Object.entries(breaches).filter(([, found]) => found.length > 0);
}
