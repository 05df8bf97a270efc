import { compensationOf } from '@belay/engine';
import {
  BelayError,
  isJsonList,
  type Json,
  type JsonObject,
  jsonEquals,
  type ReconcileRule,
} from '@belay/workflow-model';
import { TESTER } from '../file/read-cases.ts';
import { readCaseList } from '../file/read-test-file.ts';
import type { Visit } from '../run/case-entries.ts';
import type { CaseRun } from '../run/case-run.ts';
import { playCase, type RunOptions, TIME_LIMIT_MS } from '../run/run-cases.ts';
import { TimeBudget } from '../run/time-budget.ts';
import type { RecordedRun } from './recorded-run.ts';
import type { Moment } from './transcript.ts';

type KeyOf = (visit: Visit) => string;

const byName: KeyOf = ({ name }) => name;
const byPath: KeyOf = ({ path, name }) => (name === 'guide:tools' ? name : /[/#[]/.test(path) ? path : `${path}#1`);

/** The ways to write a case, from the easiest to read to the most exact. */
const FORMS = [
  { keyOf: byName, isTimed: false },
  { keyOf: byName, isTimed: true },
  { keyOf: byPath, isTimed: true },
];

/**
 * Writes the simplest case that reproduces a run which has ended or is waiting. Each of `FORMS` is run in turn until
 * one does. If none does, `problems` says how the last one differs.
 */
export async function writeCase(
  recorded: RecordedRun,
  name: string,
  options: RunOptions,
): Promise<{ written: JsonObject; problems: string[] }> {
  if (recorded.state.activations === 0) throw new BelayError('invalid_request', 'it ended before its first step.');
  const budget = new TimeBudget(options.timeLimitMs ?? TIME_LIMIT_MS, options.signal);
  const { settings } = options;
  // A form that is too simple may loop for ever. This limit leaves time to try the next.
  const activations = Math.min(recorded.state.limits.activations, 2 * recorded.state.activations + 100);
  const bounded = { ...options, settings: { ...settings, limits: { ...settings.limits, activations } } };
  let last = { written: {}, problems: ['No case was written.'] };
  for (const { keyOf, isTimed } of FORMS) {
    const draft = { name, ...givens(recorded, keyOf, isTimed), expect: endingOf(recorded) };
    const [testCase] = readCaseList(recorded.plan, [draft], options.settings?.limits.document);
    if (!testCase) continue;
    const { run, mismatches } = await playCase(recorded.plan, testCase, bounded, budget);
    const problems = [...mismatches.map(({ message }) => message), ...callsWithOtherArguments(recorded, run)];
    const sent = run.calls.sent.filter(({ isTurn }) => !isTurn).map((call) => ({ ...call, value: call.arguments }));
    const expect = {
      ...draft.expect,
      calls: run.calls.sent.map(byName),
      ...section('compensations', run.undone),
      ...section('arguments', keyed(sent, keyOf)),
    };
    last = { written: { ...draft, expect }, problems };
    if (problems.length === 0) break;
  }
  return last;
}

function givens(recorded: RecordedRun, keyOf: KeyOf, isTimed: boolean): JsonObject {
  const { state, tools, transcript } = recorded;
  const { timeouts, hasUnanswered } = transcript;
  const attempts = transcript.attempts.filter((attempt) => !recorded.unmocked.has(attempt));
  const isNeeded = ({ forGateOf: tool }: Moment) => tool === undefined || tools.get(tool)?.requiresApproval;
  const answers = transcript.answers.filter(({ given }) => isNeeded(given));
  const moments = transcript.moments.filter(isNeeded);
  const { job = null, judge = null } = state.launch ?? {};
  const by = moments.find((moment) => moment.by !== undefined)?.by ?? TESTER;
  const inTest = transcript.pathsInTest();
  const mocks = attempts.map((attempt) => ({ ...attempt, path: inTest(attempt.path) }));
  const timeline = moments.map(({ path, at, by: who = by }) => ({
    ...(path !== undefined && { path: inTest(path) }),
    at: new Date(at).toISOString(),
    ...(who !== by && { by: who }),
  }));
  return {
    ...(job !== null && { job, judge }),
    ...(recorded.caller && { caller: recorded.caller }),
    ...section('input', state.input),
    now: new Date(recorded.startedAt).toISOString(),
    ...(recorded.probedRunId !== undefined && { run_id: recorded.probedRunId }),
    ...section('tools', toolsOf(recorded)),
    ...section('mocks', keyed(mocks, keyOf)),
    // A single answer applies to every visit, so it would also answer a work item that the run left open. A list does
    // not.
    ...section('answers', keyed(answers, keyOf, state.status === 'waiting' || hasUnanswered || timeouts.length > 0)),
    ...section('events', eventsOf(recorded, isTimed)),
    ...(by !== TESTER && { by }),
    ...section('timeouts', [...new Set(timeouts.map(keyOf))]),
    ...(state.ending?.status === 'cancelled' && { cancel: true, ...(state.skipsUndo && { compensate: false }) }),
    ...(isTimed && section('timeline', timeline)),
  };
}

function eventsOf({ transcript, startedAt }: RecordedRun, isTimed: boolean): Json[] {
  return transcript.events.map(({ name, key, data, at }) => ({
    name,
    ...(key !== null && { key }),
    data,
    ...(isTimed && { after: `${Math.max(at - startedAt, 1)}ms` }),
  }));
}

/** What the settings and the servers said, so that the case does the same in a folder that has neither. */
function toolsOf({ tools, rules, transcript: { attempts } }: RecordedRun): JsonObject {
  const hadUnknownOutcome = attempts.some(({ value }) => 'timeout' in value || 'unknown' in value);
  const entries = [...tools].map(([name, { requiresApproval, repeatable, annotatedSafe }]) => {
    const rule = rules.get(name);
    const facts = {
      ...(rule && { reconcile: asWritten(rule) }),
      ...(requiresApproval && { requires_approval: true }),
      ...(hadUnknownOutcome && repeatable !== undefined && { repeatable }),
      ...(hadUnknownOutcome && annotatedSafe && { idempotent: true }),
    };
    return [name, facts] as const;
  });
  return Object.fromEntries(entries.filter(([, facts]) => Object.keys(facts).length > 0));
}

function asWritten({ retryAfterMs, ...rule }: ReconcileRule): JsonObject {
  return { ...rule, ...(retryAfterMs !== undefined && { retry_after: retryAfterMs / 1000 }) };
}

function endingOf({ state }: RecordedRun): JsonObject {
  const { status, ending } = state;
  const verdict = compensationOf(state);
  const undone = (verdict === 'completed' || verdict === 'failed') && { compensation: { status: verdict } };
  if (!ending?.error || status === 'waiting')
    return { status, ...undone, ...(status === 'completed' && { output: ending?.output ?? null }) };
  const { code, step, message } = ending.error;
  return { status, error: { code, step, message }, ...undone };
}

/**
 * Lists the calls whose arguments differ from those of the recorded run. A case that only ends in the same way is not
 * enough.
 */
function callsWithOtherArguments({ transcript }: RecordedRun, run: CaseRun): string[] {
  const inTest = transcript.pathsInTest();
  const sent = Map.groupBy(run.calls.sent, ({ path }) => path);
  const stray = transcript.attempts.find(({ path, target, value, arguments: values }) => {
    if (values === null || target.kind === 'tool_lookup' || 'unreachable' in value) return false;
    if (target.kind === 'workflow' && target.start) return false;
    return !sent.get(inTest(path))?.some((call) => call.isTurn || jsonEquals(call.arguments, values));
  });
  return stray ? [`The call at ${stray.path} is not sent as it was.`] : [];
}

function keyed(visits: readonly (Visit & { readonly value: Json })[], keyOf: KeyOf, asLists = false): JsonObject {
  const entries = [...Map.groupBy(visits, keyOf)].map(([key, group]) => {
    const values = group.map(({ value }) => value);
    const [only = null] = values;
    return [key, values.length === 1 && !asLists && !isJsonList(only) ? only : values] as const;
  });
  return Object.fromEntries(entries);
}

function section(key: string, value: JsonObject | readonly Json[]): JsonObject {
  return Object.keys(value).length === 0 ? {} : { [key]: value };
}
