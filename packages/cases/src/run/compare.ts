import { compensationOf, hasEnded } from '@belay/engine';
import { describeEvent, type JsonObject, listNames, ownField, quote } from '@belay/workflow-model';
import type { Entry, Expectation } from '../file/test-case.ts';
import type { Mismatch } from './case-failure.ts';
import type { CaseRun } from './case-run.ts';
import { differences, excerpt, sharedStart } from './differences.ts';
import type { SentCall } from './mocked-calls.ts';

/** How a run that has ended, or can only wait, differs from what its case expects. */
export function* compare(expect: Expectation, run: CaseRun): Generator<Mismatch> {
  const { status, ending } = run.state;
  const about = (key: string, lines: readonly string[]) => lines.map((message) => ({ at: ['expect', key], message }));
  if (status !== expect.status)
    yield* about('status', [`status: expected ${expect.status}, got ${status}${whySo(run)}`]);
  else {
    if (expect.output !== undefined)
      yield* about('output', differences('output', expect.output, ending?.output ?? null));
    yield* about('error', compareError(expect, run));
  }
  for (const { path, timesOut } of run.openItems.values())
    if (timesOut) yield { at: ['timeouts'], message: `The work item at ${path} has no timeout.` };
  for (const [path, { timesOut }] of run.events.waits)
    if (timesOut) yield { at: ['timeouts'], message: `The event step at ${path} has no timeout.` };
  if (expect.compensations)
    yield* about('compensations', compareCalls(expect.compensations, run.undone, 'compensations'));
  if (expect.compensation !== undefined) {
    const state = compensationOf(run.state);
    const actual = state === 'completed' || state === 'failed' ? state : null;
    yield* about('compensation', differences('compensation', expect.compensation?.status ?? null, actual));
  }
  if (expect.threads) {
    const said = (name: string) =>
      (run.threads.messages.get(name) ?? []).map(({ role, content }) => ({ role, content }));
    const actual = Object.fromEntries(Object.keys(expect.threads).map((name) => [name, said(name)]));
    yield* about('threads', differences('threads', expect.threads, actual));
  }
  const { sent } = run.calls;
  if (expect.calls)
    yield* about(
      'calls',
      compareCalls(
        expect.calls,
        sent.map(({ name }) => name),
      ),
    );
  for (const [entries, field] of [
    [expect.arguments.byName, 'name'],
    [expect.arguments.byPath, 'path'],
  ] as const) {
    const groups = Map.groupBy(entries.size > 0 ? sent : [], (call) => call[field]);
    for (const [key, entry] of entries) {
      for (const message of compareArguments(entry, groups.get(key) ?? []))
        yield { at: ['expect', 'arguments', entry.key], message };
    }
  }
}

function whySo({ state, openItems, events }: CaseRun): string {
  const error = state.ending?.error;
  if (error) return `${error.step === null ? '' : ` at ${error.step}`} (${error.code}): ${error.message}`;
  if (hasEnded(state.status)) return '';
  const [item] = openItems.values();
  const [wait] = events.waits.values();
  if (wait && !item)
    return `. Nothing under events or timeouts is left for ${quote(wait.id)}, which waits for ${describeEvent(wait)}.`;
  if (!item) return '. A call or a child run is still pending.';
  return `. Nothing under answers or timeouts is left for ${quote(item.name)}, which asks: ${excerpt(item.prompt)}`;
}

function compareError({ error: expected }: Expectation, { state }: CaseRun): string[] {
  if (!expected) return [];
  const actual = state.ending?.error;
  if (!actual) return ['error: expected one, got none'];
  const { code = actual.code, step = actual.step, message = '' } = expected;
  const lines = differences('error', { code, step }, { code: actual.code, step: actual.step });
  if (actual.message.includes(message)) return lines;
  return [...lines, `error.message: expected it to hold "${excerpt(message)}", got "${excerpt(actual.message)}"`];
}

function compareCalls(expected: readonly string[], actual: readonly string[], what = 'calls'): string[] {
  const same = sharedStart(expected, actual);
  if (same === expected.length && same === actual.length) return [];
  const from = Math.max(0, same - 5);
  const list = (names: readonly string[]) => `[${from > 0 ? '..., ' : ''}${listNames(names.slice(from))}]`;
  return [`${what} differ from number ${same + 1} on\n  expected ${list(expected)}\n  got      ${list(actual)}`];
}

function* compareArguments({ key, values, isList }: Entry<JsonObject>, calls: readonly SentCall[]): Generator<string> {
  if (isList ? calls.length !== values.length : calls.length === 0) {
    yield `${key}: expected ${isList ? values.length : 'some'} call${isList && values.length === 1 ? '' : 's'}, got ${calls.length}`;
    return;
  }
  for (const [index, call] of calls.entries()) {
    const expected = values[isList ? index : 0] ?? {};
    const named = Object.keys(expected).flatMap((name) => {
      const value = ownField(call.arguments, name);
      return value === undefined ? [] : [[name, value] as const];
    });
    for (const line of differences('arguments', expected, Object.fromEntries(named))) yield `${call.path} ${line}`;
  }
}
