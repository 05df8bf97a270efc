import { BelayError, decodeText, type Json, messageOf } from '@belay/workflow-model';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '../settings/settings.ts';

/** A document sent as JSON text can double in size by escaping. */
export function bodyLimitOf({ limits }: Settings): number {
  return 2 * limits.document.bytes + limits.inputBytes;
}

/** Every body reaches its route as bytes, whatever its declared type, since `curl -d` declares a form. */
export function acceptBodies(server: FastifyInstance, settings: Settings): void {
  const bodyLimit = bodyLimitOf(settings);
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer', bodyLimit }, (_request, body, done) => done(null, body));
}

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
