import type { CallOutcome } from '@belay/engine';
import { type CallTarget, isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { usualCode } from '../run/mock-outcome.ts';

/** These failures depend on the provider's count of tokens, so a test could not work them out from the model's text. */
const CUT_SHORT = new Set<Json | undefined>(['max_tokens', 'answer_too_long']);

/** A recorded outcome as a test file would write it. */
export function asMock(outcome: CallOutcome, target: CallTarget): JsonObject {
  switch (outcome.kind) {
    case 'result':
      if (outcome.compensation === 'possible') return { result: outcome.value, undoable: true };
      return target.kind === 'model' && isJsonObject(outcome.value) ? asTurn(outcome.value) : { result: outcome.value };
    case 'error':
      return { error: outcome.message, ...(outcome.code !== usualCode(target) && { code: outcome.code }) };
    case 'refused': {
      const failure = { error: outcome.message, code: outcome.code };
      return outcome.uncertain ? { ...failure, outcome: 'unknown' } : { ...failure, final: true };
    }
    case 'not_sent':
      return { unreachable: outcome.message };
    case 'timed_out':
      return { timeout: outcome.message };
    case 'interrupted':
      return { unknown: outcome.message };
    case 'question':
      return { asks: { prompt: outcome.question.prompt, schema: outcome.question.schema } };
    case 'accepted':
    case 'pending':
      return { pending: true };
  }
}

function asTurn({ text = '', tool_calls: calls, failure, output_tokens: tokens = 0 }: JsonObject): JsonObject {
  if (isJsonObject(failure) && CUT_SHORT.has(failure.code))
    return { error: failure.message ?? '', code: failure.code ?? '', final: true };
  const asked = (isJsonList(calls) ? calls : []).filter(isJsonObject).map((call) => ({
    name: nameOf(call),
    arguments: call.arguments ?? null,
    ...(typeof call.problem === 'string' && { problem: call.problem }),
  }));
  return asked.length === 0 ? { text, tokens } : { ...(text !== '' && { text }), tool_calls: asked, tokens };
}

/**
 * The tool's name as `server__tool`. The name that the model used may have been shortened to suit the providers, and
 * would not identify the tool.
 */
function nameOf({ name = '', choice }: JsonObject): Json {
  if (!isJsonObject(choice) || typeof choice.server !== 'string' || typeof choice.tool !== 'string') return name;
  return `${choice.server}__${choice.tool}`;
}
