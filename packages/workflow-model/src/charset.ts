// The entry `@belay/workflow-model/charset`. It stands apart so that the console does not carry the tables of encodings.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { parse } from 'content-type';
import { quote } from './diagnostics/wording.ts';

/** The longest byte-order mark. */
const MARK_BYTES = 3;

/** The message is a clause, such as "the body is not valid utf-8". */
export class UnreadableText extends Error {}

/** Whether a Content-Type names a charset other than UTF-8. */
export function declaresOtherCharset(contentType: string | undefined): boolean {
  return normalizeEncoding(charsetOf(contentType)) !== 'utf-8';
}

/**
 * The text of an HTTP body, as the WHATWG Encoding Standard reads it: by its byte-order mark, else by the charset in
 * its Content-Type, else as UTF-8. Throws `UnreadableText` where a browser would put U+FFFD.
 */
export function decodeBody(bytes: Uint8Array, contentType?: string): string {
  return bytes.length === 0 ? '' : decoderFor(bytes, contentType)(bytes, false);
}

/** The same for a body that is read as it arrives. */
export async function* decodeBodyStream(
  chunks: AsyncIterable<Uint8Array>,
  contentType: string | undefined,
): AsyncGenerator<string> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  let start: Uint8Array = new Uint8Array();
  for await (const chunk of chunks) {
    const bytes = start.length === 0 ? chunk : Uint8Array.from([...start, ...chunk]);
    if (decode === undefined && bytes.length < MARK_BYTES) {
      start = bytes;
      continue;
    }
    start = new Uint8Array();
    decode ??= decoderFor(bytes, contentType);
    yield decode(bytes, true);
  }
  yield decode ? decode(start, false) : decodeBody(start, contentType);
}

function charsetOf(contentType = ''): string {
  return parse(contentType).parameters.charset || 'utf-8';
}

function decoderFor(start: Uint8Array, contentType: string | undefined) {
  const label = getBOMEncoding(start) ?? charsetOf(contentType);
  const encoding = normalizeEncoding(label);
  if (encoding === null || encoding === 'replacement')
    throw new UnreadableText(`the body declares the charset ${quote(label)}, which Belay does not know`);
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes: Uint8Array, stream: boolean): string => {
    try {
      return decoder.decode(bytes, { stream });
    } catch (cause) {
      throw new UnreadableText(`the body is not valid ${encoding}: its Content-Type must name its charset`, { cause });
    }
  };
}
