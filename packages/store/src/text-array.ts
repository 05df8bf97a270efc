const TEXT_OID = 25;
const HEADER_BYTES = 20;

/**
 * A `text[]` parameter in Postgres's binary form. As text, every quote in a payload's JSON would be escaped here and
 * unescaped by the server.
 */
export function textArray(texts: readonly (string | null | undefined)[]): Buffer {
  const size = texts.reduce((sum, text) => sum + 4 + (text ? Buffer.byteLength(text) : 0), HEADER_BYTES);
  const buffer = Buffer.allocUnsafe(size);
  let at = 0;
  // One dimension, which may hold nulls; the element type; the length; the first index.
  for (const field of [1, 1, TEXT_OID, texts.length, 1]) at = buffer.writeInt32BE(field, at);
  for (const text of texts) {
    const bytes = text == null ? -1 : buffer.write(text, at + 4);
    at = buffer.writeInt32BE(bytes, at) + Math.max(bytes, 0);
  }
  return buffer;
}
