import { excerpt } from '@belay/engine';
import type { Model } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json } from '@belay/workflow-model';
import type { Failure } from '../../failure.ts';
import { keyPlace } from '../choose-model.ts';

export interface ProviderError {
  readonly status: number;
  /** The provider's own message. */
  readonly reason: string;
  /** All that it said, codes included. */
  readonly text: string;
  readonly retryAfterMs?: number | undefined;
}

const LONGEST_REASON = 2000;

/**
 * Matches an account with no credit left, by OpenAI's code, Z.AI's code or Anthropic's message. Google's "exceeded your
 * current quota" is left out, because it means a rate limit.
 */
const NO_BALANCE = /insufficient_quota|"code":\s*"?1113\b|credit balance is too low/i;
const BAD_KEY = /API_KEY_INVALID|API key not valid|invalid_api_key|authentication_error/i;
const TOO_LONG =
  /context[_ ](?:length|window|size|limit)|(?:prompt|input) (?:is )?too long|prompt exceeds max length|reduce the length of the messages|exceeded model token limit|prompt token count of \d+ exceeds|exceeds the maximum number of tokens|maximum (?:model|prompt) length|"code":\s*"?1261\b/i;
const FILTERED = /content_filter|content_policy_violation|"code":\s*"?1301\b/i;
const NO_MODEL = /model_not_found|"code":\s*"?1211\b/i;
/** Google puts its Retry-After in the body. */
const RETRY_DELAY = /"retryDelay":\s*"(\d+(?:\.\d+)?)s"/;

/** Groq checks a model's tool call itself, and answers 400 if it is malformed. Another try may go well. */
const MALFORMED_CALL = /tool_use_failed/;
/** llama.cpp answers 500 to some requests that can never succeed. */
const NEVER_WORKS = /requires --jinja|schema conversion failed|failed to parse grammar|unable to generate parser/i;

/**
 * The error in a whole answer or in an event, if there is one. A server that has answered 200, often early to keep the
 * connection open, can only put it there.
 */
export function errorIn(value: Json | undefined): ProviderError | undefined {
  const body = isJsonList(value) ? value[0] : value;
  if (!isJsonObject(body)) return undefined;
  const holders = [body, isJsonList(body.choices) ? body.choices[0] : undefined, body.x_groq].filter(isJsonObject);
  const isSaid = (error: Json | undefined) => (isJsonObject(error) ? Object.values(error).some(Boolean) : error);
  // vLLM and Mistral put the fields of an error at the top.
  const error = body.object === 'error' ? body : holders.map((holder) => holder.error).find(isSaid);
  if (!error) return undefined;
  const fields = isJsonObject(error)
    ? error
    : { ...body, message: typeof error === 'string' ? error : (body.message ?? '') };
  const stated = [fields.code, fields.status, fields.status_code].map(Number).find((code) => code >= 400 && code < 600);
  const reason = [fields.message, fields.detail, fields.code, fields.type].find((said) => typeof said === 'string');
  const status = stated ?? (fields.type === 'invalid_request_error' ? 400 : 500);
  return { status, reason: reason ?? '', text: JSON.stringify(fields) };
}

/** Only the origin is shown, since some proxies put a key in the path. */
export function describeProvider({ provider }: Model): string {
  const origin = URL.parse(provider.baseUrl)?.origin;
  return `The provider "${provider.name}"${origin === undefined ? '' : ` at ${origin}`}`;
}

/**
 * Decides whether a provider's error is temporary, and so worth retrying. `namedBy` tells the user where to change the
 * model.
 */
export function explainError(
  model: Model,
  { status, reason, text, retryAfterMs }: ProviderError,
  namedBy: string,
): Failure {
  const said = `(HTTP ${status}${reason && `: ${excerpt(reason, LONGEST_REASON)}`})`;
  const source = describeProvider(model);
  const final = (code: string, problem: string, remedy = ''): Failure => ({
    kind: 'refused',
    code,
    message: `${source} ${problem} ${said}. ${remedy}`.trim(),
  });
  if (status === 402 || NO_BALANCE.test(text)) {
    return final('no_balance', 'says that the account has no balance left', 'Add credit there, then retry the run.');
  }
  if (status === 401 || BAD_KEY.test(text)) {
    return final(
      'bad_model_key',
      model.provider.apiKey || model.provider.headers ? 'refused the key' : 'wants a key',
      `Check ${keyPlace(model.provider)}.`,
    );
  }
  if (status === 413 || (status !== 429 && TOO_LONG.test(text))) return tooLong(model, said);
  if (FILTERED.test(text)) return filtered(model, said);
  if (MALFORMED_CALL.test(text)) return brokenOff(model, `the model wrote a malformed tool call: ${said.slice(1, -1)}`);
  if (NEVER_WORKS.test(text)) return final('model_error', 'rejected the request');
  if (status === 408 || status === 409 || status === 429 || (status >= 500 && status !== 501)) {
    const delay = RETRY_DELAY.exec(text)?.[1];
    return {
      kind: 'not_sent',
      message: `${source} ${status === 429 ? 'is limiting requests' : 'is failing'} ${said}.`,
      retryAfterMs: retryAfterMs ?? (delay === undefined ? undefined : Math.ceil(Number(delay) * 1000)),
    };
  }
  const address = `models.providers.${model.provider.name}.base_url in belay.yaml`;
  if (status === 404 || NO_MODEL.test(text)) {
    return final(
      'unknown_model',
      `does not know the model "${model.id}"`,
      `Check ${namedBy}, and ${address}${status === 404 && !NO_MODEL.test(text) ? ', with its query' : ''}.`,
    );
  }
  if (status === 403)
    return final('bad_model_key', `does not let this key use "${model.id}"`, `Check ${keyPlace(model.provider)}.`);
  if (status < 400)
    return final('model_error', 'answered with a redirect, which Belay does not follow', `Correct ${address}.`);
  return final('model_error', 'rejected the request');
}

/** An answer that arrived whole, and would be no better the next time. */
export function unusable(model: Model, problem: string): Failure {
  const message = `${describeProvider(model)} gave an answer that Belay cannot use: ${problem}. Check its type and base_url.`;
  return { kind: 'refused', code: 'model_error', message };
}

export function brokenOff(model: Model, detail: string): Failure {
  return { kind: 'interrupted', message: `${describeProvider(model)} gave no complete answer (${detail}).` };
}

export function tooLong(model: Model, said: string): Failure {
  const remedy =
    'Shorten the prompt or the instructions, give it fewer tools, or choose a model with a larger context.';
  const message = `The conversation is too long for the model "${model.id}" ${said}. ${remedy}`;
  return { kind: 'refused', code: 'context_overflow', message };
}

export function filtered(model: Model, said: string): Failure {
  const message = `${describeProvider(model)} withheld the answer under its content rules ${said}.`;
  return { kind: 'refused', code: 'content_filtered', message };
}
