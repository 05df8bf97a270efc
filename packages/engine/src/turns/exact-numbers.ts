const MAY_BE_INEXACT = /\d{16}|\d[eE][+-]?\d{3}/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

/** Puts quotes around each number in JSON text that parsing would change, such as a 20-digit id or 1e999. */
export function quoteInexactNumbers(json: string): string {
  if (!MAY_BE_INEXACT.test(json)) return json;
  let inString = false;
  let quoted = '';
  let copied = 0;
  for (const { 0: token, index } of json.matchAll(ESCAPE_QUOTE_OR_NUMBER)) {
    if (token === '"') inString = !inString;
    else if (!inString && isInexact(token)) {
      quoted += `${json.slice(copied, index)}"${token}"`;
      copied = index + token.length;
    }
  }
  return quoted + json.slice(copied);
}

/** A fraction is expected to round. An integer is not, and no number is expected to become infinite or zero. */
function isInexact(literal: string): boolean {
  const value = Number(literal);
  if (/^-?\d+$/.test(literal)) return !Number.isSafeInteger(value);
  return Math.abs(value) === Number.POSITIVE_INFINITY || (value === 0 && /^[^eE]*[1-9]/.test(literal));
}
