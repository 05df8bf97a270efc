import type { CallOutcome, Question } from '@belay/engine';
import type { CallRequest } from '@belay/runtime';
import { isJsonList, isJsonObject, type JsonObject, ownField } from '@belay/workflow-model';
import { errorOutcome, limitResult } from '../../results/call-result.ts';
import { accepted, questionIn, refusalIn } from './elicitation.ts';

/** The server has nothing to ask, and wants the call again with these parameters. */
interface CallAgain {
  readonly kind: 'again';
  readonly params: JsonObject;
}

/** Reads an `input_required` result of 2026-07-28. The outcome's state is stored data: `{keys, schemas?, requestState?}`. */
export function readInputRequired(result: JsonObject, source: string, resultBytes: number): CallOutcome | CallAgain {
  const { inputRequests, requestState } = result;
  const echo: JsonObject = typeof requestState === 'string' ? { requestState } : {};
  const questions = new Map<string, Question>();
  for (const [key, request] of Object.entries(isJsonObject(inputRequests) ? inputRequests : {})) {
    const question = isJsonObject(request) ? questionIn(request.method, request.params) : 'something unreadable';
    if (typeof question === 'string') {
      return errorOutcome(
        'tool_error',
        `${source} asked for ${question}. Pass what it needs as arguments, or use another tool.`,
      );
    }
    questions.set(key, question);
  }
  const [first] = questions.values();
  if (first === undefined) {
    if (typeof requestState === 'string') return { kind: 'again', params: echo };
    return errorOutcome('tool_error', `${source} asked for more input, and did not say what.`);
  }
  // The question is stored in the journal, so the limit on a result's size applies to it.
  const weighed = limitResult(result, source, resultBytes);
  if (weighed.kind !== 'result') return weighed;
  const question = questions.size === 1 ? first : combine(questions);
  const schemas = [...questions.values()].map(({ schema }) => schema);
  return { kind: 'question', question, state: { keys: [...questions.keys()], schemas, ...echo } };
}

/** The parameters with which to send the call again once its question has been answered. */
export function resumption({ state, answer }: NonNullable<CallRequest['resume']>): JsonObject {
  const { keys, schemas, requestState }: JsonObject = isJsonObject(state) ? state : {};
  const names = isJsonList(keys) ? keys.filter((key) => typeof key === 'string') : [];
  const answerTo = (key: string) =>
    names.length > 1 && isJsonObject(answer) && !refusalIn(answer) ? ownField(answer, key) : answer;
  const schemaAt = (index: number) => (isJsonList(schemas) ? schemas[index] : undefined);
  return {
    inputResponses: Object.fromEntries(names.map((key, index) => [key, accepted(answerTo(key), schemaAt(index))])),
    ...(requestState !== undefined && { requestState }),
  };
}

/** The server wants all its answers together, so they make one form with a field for each. */
function combine(questions: ReadonlyMap<string, Question>): Question {
  const entries = [...questions];
  const fields = entries.map(([key, { prompt, schema }]) => [key, { ...schema, description: prompt }] as const);
  return {
    prompt: entries.map(([key, { prompt }]) => `${key}: ${prompt}`).join('\n'),
    schema: { type: 'object', properties: Object.fromEntries(fields), required: [...questions.keys()] },
    data: null,
  };
}
