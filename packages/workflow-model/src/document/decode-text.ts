// In a browser this entry uses the built-in decoder, so the console does not carry the tables of encodings.
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import type { Problem } from '../diagnostics/report.ts';

export interface DecodedText {
  /** Without the byte-order mark. If there is a fault, it has U+FFFD for the bad bytes, and is only for showing them. */
  readonly text: string;
  readonly fault?: { readonly offset: number; readonly problem: Problem };
}

/** Reads a file's bytes in the encoding that its byte-order mark names, and as UTF-8 if it has none. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    const shown = legacyHookDecode(bytes);
    const message =
      encoding === 'utf-8'
        ? 'The file is not UTF-8 here. It may be in another encoding, such as Latin-1 or Windows-1252.'
        : 'The file starts with the byte-order mark of UTF-16, but is not valid UTF-16 here.';
    return faulty(shown, shown.indexOf('\ufffd'), message);
  }
}

/** As `decodeText`, for a document, which never holds NUL. A NUL shows that the file is in some other encoding. */
export function decodeDocument(bytes: Uint8Array): DecodedText {
  const { text, fault } = decodeText(bytes);
  const nul = text.indexOf('\0');
  if (nul === -1) return fault ? { text, fault } : { text: withoutMark(text) };
  const message = 'The file has a NUL character here. It may be UTF-16 without a byte-order mark, UTF-32, or not text.';
  return faulty(text.slice(0, nul), nul, message);
}

/** Writes text in the encoding of `original`, with a byte-order mark if that has one. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const encoding = getBOMEncoding(original);
  const marked = encoding === null ? text : `\ufeff${text}`;
  if (encoding === null || encoding === 'utf-8') return new TextEncoder().encode(marked);
  const view = new DataView(new ArrayBuffer(2 * marked.length));
  for (let index = 0; index < marked.length; index++)
    view.setUint16(2 * index, marked.charCodeAt(index), encoding === 'utf-16le');
  return new Uint8Array(view.buffer);
}

/** Removes every leading byte-order mark, since some tools add one to a file that already has one. */
export function withoutMark(text: string): string {
  return text.replace(/^\ufeff+/, '');
}

function faulty(text: string, offset: number, message: string): DecodedText {
  return { text, fault: { offset, problem: { code: 'bad_encoding', message, hint: 'Save the file as UTF-8.' } } };
}
