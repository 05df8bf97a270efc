import { BelayError, decodeText, type Json, messageOf } from '@belay/workflow-model';

/** No body counts as an empty object. */
export function parseJsonBody(body: unknown): Json {
  if (!(body instanceof Uint8Array) || body.length === 0) return {};
  const { text, fault } = decodeText(body);
  if (fault) throw new BelayError('bad_request', `The request's body cannot be read. ${fault.problem.message}`);
  return parseJsonText(text, "The request's body");
}

/** `what` starts a sentence. */
export function parseJsonText(text: string, what: string): Json {
  const value = parse(text, what);
  refuseInexactNumbers(text, what.replace(/^The /, 'the '));
  return value;
}

function parse(text: string, what: string): Json {
  try {
    const value: Json = JSON.parse(text);
    return value;
  } catch (error) {
    throw new BelayError('bad_request', `${what} is not JSON: ${messageOf(error)}`);
  }
}

/** `JSON.parse` makes 1e999 infinite, which is then stored as null, and changes the last digits of a long id. */
function refuseInexactNumbers(json: string, what: string): void {
  if (!/\d{16}|\d[eE]\+?\d{3}/.test(json)) return;
  let inText = false;
  for (const { 0: token, index } of json.matchAll(/\\.|"|-?\d[\d.eE+-]*/g)) {
    if (token === '"') inText = !inText;
    if (inText || token === '"') continue;
    const value = Number(token);
    const isRounded = /^-?\d{16,}$/.test(token) && String(value) !== token;
    if (Number.isFinite(value) && !isRounded) continue;
    throw new BelayError(
      'bad_request',
      `The number ${token.slice(0, 40)} at position ${index} of ${what} cannot be kept exactly. Put it in quotes to keep it as text.`,
    );
  }
}
