import type { CallOutcome, Question } from '@belay/engine';
import { DEEPEST_VALUE, isJsonObject, schemaFault, weigh } from '@belay/workflow-model';
import type { Sending } from './call-setting.ts';

const LONGEST_MESSAGE = 10_000;

/** An outcome as the journal may hold it: within the limits, and with secrets masked. */
export function fitToRecord(setting: Sending, outcome: CallOutcome): CallOutcome {
  const { context, secrets } = setting;
  if (outcome.kind === 'accepted' || outcome.kind === 'pending') return outcome;
  if ('message' in outcome) return { ...outcome, message: shorten(secrets.text(outcome.message)) };
  const bytes = weigh(
    outcome.kind === 'result'
      ? outcome.value
      : [outcome.question.prompt, outcome.question.schema, outcome.question.data, outcome.state],
  );
  const limit = context.limits.valueBytes;
  if (bytes <= limit) {
    if (outcome.kind === 'result') return { kind: 'result', value: secrets.value(outcome.value) };
    return { kind: 'question', question: fitQuestion(setting, outcome.question), state: outcome.state };
  }
  const excess = Number.isFinite(bytes) ? `${limit} bytes (limits.result_size)` : `${DEEPEST_VALUE} levels of nesting`;
  return { kind: 'refused', code: 'limit_exceeded', message: `The call was made, but its result is past ${excess}.` };
}

/** A schema that cannot be used would leave nobody able to answer, so the server is left to check the answer itself. */
export function fitQuestion({ secrets }: Sending, { kind, prompt, schema, data }: Question): Question {
  const masked = Number.isFinite(weigh([schema, data])) ? secrets.value({ schema, data }) : null;
  const { schema: shown = null, data: details = null } = isJsonObject(masked) ? masked : {};
  const isUsable = isJsonObject(shown) && schemaFault(shown) === undefined;
  return { kind, prompt: shorten(secrets.text(prompt)), schema: isUsable ? shown : { type: 'object' }, data: details };
}

export function shorten(message: string): string {
  return message.length <= LONGEST_MESSAGE ? message : `${message.slice(0, LONGEST_MESSAGE)}… (cut short)`;
}
