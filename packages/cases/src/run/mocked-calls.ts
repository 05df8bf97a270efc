import { type CallOutcome, type SendCall, type Signal, targetName, type Verdict, withVerdict } from '@belay/engine';
import { asText, type CallTarget, isJsonList, type JsonObject, quote } from '@belay/workflow-model';
import type { Mock } from '../file/schema.ts';
import type { TestCase } from '../file/test-case.ts';
import type { Agenda } from './agenda.ts';
import { CallNames } from './call-names.ts';
import { CaseEntries, type Visit } from './case-entries.ts';
import { CaseFailure } from './case-failure.ts';
import type { KnownTools } from './known-tools.ts';
import { endingOf } from './mock-outcome.ts';
import type { CaseSettings } from './settings.ts';

export interface SentCall extends Visit {
  readonly arguments: JsonObject;
  readonly isTurn: boolean;
}

/**
 * Stands in for the servers that a run calls. Each method returns the events that happen at once, and puts later ones
 * on the agenda.
 */
export class MockedCalls {
  readonly sent: SentCall[] = [];
  readonly names = new CallNames();
  readonly mocks: CaseEntries<Mock>;
  readonly #tools: KnownTools;
  readonly #limits: CaseSettings['limits'];
  readonly #agenda: Agenda;
  readonly #latest = new Map<string, { target: CallTarget; ticket: string }>();
  #tickets = 0;

  constructor(mocks: TestCase['mocks'], tools: KnownTools, limits: CaseSettings['limits'], agenda: Agenda) {
    this.mocks = new CaseEntries(mocks);
    this.#tools = tools;
    this.#limits = limits;
    this.#agenda = agenda;
  }

  prepare(path: string, target: CallTarget, isProbe: boolean, verdict: Verdict = {}): Signal {
    const ticket = String(++this.#tickets);
    this.#latest.set(path, { target, ticket });
    return {
      type: 'call_prepared',
      path,
      ticket,
      policy: withVerdict(
        { ...this.#tools.policy(target, isProbe), ...(target.kind === 'workflow' && { mayUndo: true }) },
        verdict,
      ),
    };
  }

  /** `overBudget` is the outcome of a request to a model, if the budget allows no more. */
  send(command: SendCall, now: number, overBudget?: CallOutcome): Signal[] {
    const { path, step, ticket, round } = command;
    const target = this.#latest.get(path)?.target;
    if (target?.kind === 'workflow' && target.start)
      return [{ type: 'call_ended', path, ticket, outcome: { kind: 'result', value: null } }];
    if (!target) throw new Error(`The call at ${path} was sent without being prepared.`);
    if (overBudget && asksModel(target)) return [{ type: 'call_ended', path, ticket, outcome: overBudget }];
    const visit = { path, name: this.names.nameOf(step, path) };
    const isLookup = target.kind === 'tool_lookup';
    const taken = this.mocks.take(visit) ?? (isLookup ? { key: step, value: this.#lookUp(command) } : undefined);
    if (!taken) throw this.#noMock(visit, target);
    const nextTurn = { ...visit, path: path.replace(/(?:#(\d+))?$/, (_, turn = '1') => `#${Number(turn) + 1}`) };
    const isLastTurn = target.kind === 'model' && !this.mocks.hasAnother(visit, nextTurn);
    const ending = endingOf(taken.value, { command, target, tools: this.#tools, limits: this.#limits, isLastTurn });
    if (typeof ending === 'string') throw new CaseFailure(['mocks', taken.key], `The mock for ${path}: ${ending}`);
    const isTurn = target.kind === 'model';
    // A turn's history is left out: kept for every turn, it would grow with the square of their number.
    const { model = null, instructions = null, prompt = null } = command.arguments;
    const asked = isTurn && visit.name !== step && { message: prompt };
    if (!isLookup && ending?.outcome.kind !== 'not_sent')
      this.sent.push({
        ...visit,
        isTurn,
        arguments: isTurn ? { model, instructions, prompt, ...asked } : command.arguments,
      });
    if (!ending) return [];
    const { afterMs } = ending;
    const outcome: CallOutcome = taken.value.undoable
      ? { ...ending.outcome, compensation: 'possible' }
      : ending.outcome;
    const signal: Signal = { type: 'call_ended', path, ticket, outcome: withUsage(outcome, taken.value) };
    if (outcome.kind === 'accepted')
      return [signal, { type: 'remote_waiting', path, round, waiting: taken.value.pending === true, version: 1 }];
    if (isTurn && outcome.kind === 'result') this.names.noteTurn(path, outcome.value);
    this.#agenda.replies.set(path, { at: now + afterMs, signal });
    return [];
  }

  abort(path: string): Signal {
    this.#agenda.replies.delete(path);
    const outcome = { kind: 'interrupted', message: 'The call was cancelled.' } as const;
    return { type: 'call_ended', path, ticket: this.#latest.get(path)?.ticket ?? null, outcome };
  }

  #lookUp({ arguments: { names } }: SendCall): Mock {
    const found = (isJsonList(names) ? names : []).map(asText).map((name) => {
      const { server, tool } = this.#tools.find(name);
      return [name, { server, tool, input_schema: this.#tools.inputSchema(server, tool) }] as const;
    });
    return { result: Object.fromEntries(found) };
  }

  #noMock(visit: Visit, target: CallTarget): CaseFailure {
    const entry = this.mocks.entryFor(visit);
    const call = `The call to ${targetName(target)} at ${visit.path} has no mock`;
    if (entry) {
      const message = `${call}: the ${entry.values.length} under ${quote(entry.key)} have been used up.`;
      return new CaseFailure(['mocks', entry.key], message);
    }
    const sample =
      target.kind === 'model' ? 'text: ...' : target.kind === 'moderation' ? 'flagged: false' : 'result: ...';
    return new CaseFailure(['mocks'], `${call}. Add one under mocks, such as ${visit.name}: { ${sample} }`);
  }
}

function asksModel(target: CallTarget): boolean {
  return target.kind === 'tool' ? target.server === 'agent' : target.kind === 'model' || target.kind === 'moderation';
}

/** What a mock leaves out counts as 0. */
function withUsage(outcome: CallOutcome, { usage, tokens }: Mock): CallOutcome {
  if (!usage && !tokens) return outcome;
  const { input_tokens = 0, output_tokens = tokens ?? 0, cost = 0 } = usage ?? {};
  return { ...outcome, usage: { input_tokens, output_tokens, cost } };
}
