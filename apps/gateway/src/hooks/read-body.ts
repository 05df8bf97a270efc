import { parseJsonBody, parseJsonText } from '@belay/platform';
import { BelayError, decodeText, type Json } from '@belay/workflow-model';
import type { Scheme, SignedRequest } from './signatures.ts';

export interface HookRequest extends SignedRequest {
  readonly body: Buffer;
  /** The body in UTF-8, if its Content-Type names another charset. Otherwise the same bytes. */
  readonly converted: Buffer;
}

/** Enough of a body to tell a form from JSON. */
const START_BYTES = 100;

/**
 * The value that a signed body holds. Its own bytes say whether it is a form, since Content-Type is not signed. Only
 * the schemes whose vendors send forms take one: see signatures.ts for why that matters.
 */
export function readBody(request: HookRequest, scheme: Scheme): Json {
  // These two are known by a field of the body, which an unsigned charset must not change. They always send UTF-8.
  const body = scheme.idField ? request.body : request.converted;
  if (!isForm(body, scheme)) return parseJsonBody(body);
  const fields = textOf(body)
    .split('&')
    .filter((field) => field !== '')
    .map((field) => {
      const [name = '', ...value] = field.split('=');
      return [name, value.join('=')] as const;
    });
  // GitHub's forms and Slack's interactions hold JSON in one field. Slack's commands are plain fields.
  const payload = fields.find(([name]) => name === 'payload');
  if (payload) return parseJsonText(decodeField(payload[1], 'payload'), "The form's payload");
  return Object.fromEntries(fields.map(([name, value]) => [decodeField(name, 'text'), decodeField(value, 'text')]));
}

export function isForm(body: Buffer, { name }: Scheme): boolean {
  const start = body.toString('latin1', 0, START_BYTES);
  return name === 'slack' ? /^\w+=/.test(start) : name === 'github' && start.startsWith('payload=');
}

/** Slack checks the certificate of a command's address with this form, which it does not sign. */
export function isCertificateCheck(body: Buffer): boolean {
  return body.length <= START_BYTES && /^(token=\w*&)?ssl_check=1(&token=\w*)?$/.test(body.toString('latin1'));
}

function textOf(form: Buffer): string {
  const { text, fault } = decodeText(form);
  if (fault) throw new BelayError('bad_request', 'The form has bytes that are not UTF-8. Send it as UTF-8.');
  return text;
}

/** `URLSearchParams` is not used, because it silently turns an escape that is not UTF-8 into U+FFFD. */
function decodeField(field: string, what: string): string {
  try {
    return decodeURIComponent(field.replaceAll('+', ' '));
  } catch {
    throw new BelayError('bad_request', `The form's ${what} has a percent escape that is not UTF-8.`);
  }
}
