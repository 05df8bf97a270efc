/** A response's text, or undefined if it is longer than `limit` bytes. The rest of it is then never read. */
export async function boundedBody(incoming: AsyncIterable<Buffer>, limit: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming) {
    bytes += chunk.length;
    if (bytes > limit) return undefined;
    chunks.push(chunk);
  }
  // Unlike `toString`, this drops a byte-order mark.
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Indentation, `\u` escapes and an envelope make a response longer than the result that it holds. */
const TEXT_PER_VALUE = 6;

/** As `boundedBody`, with room for any response whose result is within `resultBytes`. */
export function resultBody(incoming: AsyncIterable<Buffer>, resultBytes: number): Promise<string | undefined> {
  return boundedBody(incoming, TEXT_PER_VALUE * resultBytes);
}
