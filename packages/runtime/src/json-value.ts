import { BelayError, DEEPEST_VALUE, type Json, weigh } from '@belay/workflow-model';
import { z } from 'zod';

/** A schema that accepts any parsed JSON value without copying it. A copy would lose `__proto__` keys. */
// oxlint-disable-next-line typescript/no-unsafe-type-assertion -- whatever JSON.parse gives is Json.
export const jsonValue = z.unknown() as z.ZodType<Json>;

export function readJson(text: string | null): Json {
  const value: Json = JSON.parse(text ?? 'null');
  return value;
}

/** The JSON text of a value that a caller has sent, if it is within `limits.input_size`. */
export function writeBounded(value: Json, what: string, limitBytes: number): string {
  if (!Number.isFinite(weigh(value))) {
    throw new BelayError('too_large', `${what} nests more than ${DEEPEST_VALUE} levels deep.`);
  }
  const text = JSON.stringify(value);
  if (Buffer.byteLength(text) <= limitBytes) return text;
  throw new BelayError('too_large', `${what} is larger than ${limitBytes} bytes (limits.input_size).`);
}
