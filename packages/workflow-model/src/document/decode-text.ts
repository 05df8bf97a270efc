import type { Problem } from '../diagnostics/report.ts';

export interface DecodedText {
  /** Without a byte-order mark. Where there is a fault, it is the best reading, fit only for a code frame. */
  readonly text: string;
  readonly fault?: { readonly offset: number; readonly problem: Problem };
}

const strictUtf8 = new TextDecoder('utf-8', { fatal: true });
const lossyUtf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const CHUNK = 8192;

/** Reads UTF-8, and UTF-16 of either byte order, with or without a byte-order mark. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const [a, b, c, d] = bytes;
  const marked = (a === 0xff && b === 0xfe) || (a === 0xfe && b === 0xff);
  if ((a === 0 && b === 0 && d !== 0) || (a !== 0 && c === 0 && d === 0)) {
    return faulty('', 0, 'The file is encoded as UTF-32, or is not text.');
  }
  if (marked) return decodeUtf16(bytes, a === 0xff);
  const order = unmarkedByteOrder(bytes);
  if (order !== undefined) return decodeUtf16(bytes, order === 'little');
  try {
    return { text: withoutMark(strictUtf8.decode(bytes)) };
  } catch {
    return locateBadByte(bytes);
  }
}

/** Writes text in the encoding of `original`, with a byte-order mark if that has one. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const [a, b, c] = original;
  const marked = a === 0xff && b === 0xfe ? 'little' : a === 0xfe && b === 0xff ? 'big' : undefined;
  const whole = marked || (a === 0xef && b === 0xbb && c === 0xbf) ? `\ufeff${text}` : text;
  const order = marked ?? unmarkedByteOrder(original);
  if (order === undefined) return new TextEncoder().encode(whole);
  const view = new DataView(new ArrayBuffer(2 * whole.length));
  for (let index = 0; index < whole.length; index++)
    view.setUint16(2 * index, whole.charCodeAt(index), order === 'little');
  return new Uint8Array(view.buffer);
}

/** Tools that add a mark do not always look for the one that is there. */
export function withoutMark(text: string): string {
  return text.replace(/^\ufeff+/, '');
}

/** Any document has ASCII punctuation near its start, and UTF-16 puts a zero on one side of each such character. */
function unmarkedByteOrder(bytes: Uint8Array): 'little' | 'big' | undefined {
  const sample = bytes.subarray(0, 128);
  let [even, odd] = [0, 0];
  sample.forEach((byte, index) => {
    if (byte === 0 && index % 2 === 0) even++;
    else if (byte === 0) odd++;
  });
  if (Math.max(even, odd) < Math.max(2, sample.length / 16)) return undefined;
  return odd > even ? 'little' : 'big';
}

/** By hand, because `TextDecoder` replaces lone surrogates. */
function decodeUtf16(bytes: Uint8Array, littleEndian: boolean): DecodedText {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const units = new Uint16Array(bytes.length >> 1).map((_, index) => view.getUint16(2 * index, littleEndian));
  let whole = '';
  for (let start = 0; start < units.length; start += CHUNK) {
    whole += String.fromCharCode(...units.subarray(start, start + CHUNK));
  }
  const text = withoutMark(whole);
  return bytes.length % 2 === 0 ? { text } : faulty(text, text.length, 'The UTF-16 text ends in half a character.');
}

function locateBadByte(bytes: Uint8Array): DecodedText {
  const lossy = lossyUtf8.decode(bytes);
  const again = new TextEncoder().encode(lossy);
  const difference = again.findIndex((byte, index) => byte !== bytes[index]);
  const offset = withoutMark(lossyUtf8.decode(again.subarray(0, difference + 1))).length - 1;
  const message = 'The file is not UTF-8 here. It may be in another encoding, such as Latin-1 or Windows-1252.';
  return faulty(withoutMark(lossy), Math.max(offset, 0), message);
}

function faulty(text: string, offset: number, message: string): DecodedText {
  return { text, fault: { offset, problem: { code: 'bad_encoding', message, hint: 'Save the file as UTF-8.' } } };
}
