import { BUDGET_EXCEEDED, type CallOutcome, isTurnRequest, type SendCall } from '@belay/engine';
import { type CallTarget, isJsonObject, weigh } from '@belay/workflow-model';
import type { Mock } from '../file/schema.ts';
import type { KnownTools } from './known-tools.ts';
import { mockTurn } from './mock-turn.ts';
import type { CaseSettings } from './settings.ts';

export interface MockedCall {
  readonly command: SendCall;
  readonly target: CallTarget;
  readonly tools: KnownTools;
  readonly limits: CaseSettings['limits'];
  /** The case has no further answer for this agent, so one that does not fit its schema is not sent back. */
  readonly isLastTurn: boolean;
}

interface Ending {
  readonly outcome: CallOutcome;
  readonly afterMs: number;
}

/**
 * How and when a mocked call ends. Null if it never ends. A string is an error message: the mock does not suit this
 * call.
 */
export function endingOf(mock: Mock, call: MockedCall): Ending | string | null {
  const isChild = call.target.kind === 'workflow';
  const timeoutMs = call.command.timeoutMs ?? (isChild ? Number.POSITIVE_INFINITY : call.limits.callTimeoutMs);
  const { after: afterMs = 0 } = mock;
  const isLate = mock.timeout !== undefined || afterMs > timeoutMs;
  // A slow child run is only `accepted` here. The engine's own timer then applies the step's timeout.
  if (isChild && (isLate || mock.pending)) return { outcome: { kind: 'accepted' }, afterMs: 0 };
  if (mock.pending) return null;
  if (isLate) {
    const message = said(mock.timeout, `There was no answer within ${timeoutMs / 1000} seconds.`);
    return { outcome: { kind: 'timed_out', message }, afterMs: timeoutMs };
  }
  const outcome = outcomeWithoutResult(mock, call.target) ?? resultOf(mock, call);
  if (typeof outcome === 'string') return outcome;
  if (outcome.kind !== 'result' || weigh(outcome.value) <= call.limits.resultBytes) return { outcome, afterMs };
  return `The result is past ${call.limits.resultBytes} bytes (limits.result_size).`;
}

function said(given: string | true | undefined, otherwise: string): string {
  return typeof given === 'string' ? given : otherwise;
}

export function usualCode({ kind }: CallTarget): string {
  return kind === 'model' || kind === 'moderation' ? 'model_error' : 'tool_error';
}

function outcomeWithoutResult(mock: Mock, target: CallTarget): CallOutcome | undefined {
  const { error: message, code = usualCode(target), unknown, unreachable, asks } = mock;
  if (unknown !== undefined) return { kind: 'interrupted', message: said(unknown, 'The connection broke.') };
  if (unreachable !== undefined) return { kind: 'not_sent', message: said(unreachable, 'It cannot be reached.') };
  if (asks) return { kind: 'question', question: { schema: {}, ...asks, data: null }, state: null };
  if (message === undefined) return undefined;
  if (mock.outcome) return { kind: 'refused', code, message, uncertain: true };
  if (code === BUDGET_EXCEEDED)
    return { kind: 'refused', code, message, ...(target.kind !== 'workflow' && { endsRun: true }) };
  return { kind: mock.final ? 'refused' : 'error', code, message };
}

function resultOf(mock: Mock, { command, target, tools, limits, isLastTurn }: MockedCall): CallOutcome | string {
  const { result, flagged, categories = [] } = mock;
  const request = command.arguments;
  if (target.kind === 'model' && isTurnRequest(request)) {
    if (flagged !== undefined) return 'This call is a model turn. Write text, answer or tool_calls.';
    const turn = mockTurn(mock, request, tools, limits.agentTurns);
    if (typeof turn === 'string') return turn;
    const { correction: _correction, ...final } = turn;
    return { kind: 'result', value: isLastTurn ? final : turn };
  }
  if (target.kind === 'moderation') {
    if (flagged !== undefined) return { kind: 'result', value: { flagged, categories } };
    if (isJsonObject(result) && typeof result.flagged === 'boolean')
      return { kind: 'result', value: { categories, ...result } };
    return 'This call asks for moderation. Write { flagged: false }, or true with its categories.';
  }
  if (result !== undefined) return { kind: 'result', value: result };
  return 'This call goes to no model. Write { result: ... }.';
}
