import { expect, test } from 'vitest';
import { decodeBody, decodeBodyStream, UnreadableText } from './charset.ts';

async function byteByByte(bytes: Uint8Array, type: string | undefined) {
  const chunks = ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte)));
  return (await Array.fromAsync(decodeBodyStream(chunks, type))).join('');
}

test.each([
  [undefined, 'c3a9', 'é'],
  ['not a type', 'efbbbfc3a9', 'é'],
  ['text/plain; CHARSET="ISO-8859-1"', 'e9', 'é'],
  ['application/json;charset=windows-1252', '80359380', '€5“€'],
  ['text/plain; charset=Shift_JIS', '93fa967b', '日本'],
  ['text/plain; charset=iso-8859-1', 'feff00e9', 'é'],
])('under %s, the bytes %s are %j', async (type, hex, text) => {
  const bytes = Buffer.from(hex, 'hex');
  expect([decodeBody(bytes, type), await byteByByte(bytes, type)]).toEqual([text, text]);
});

test.each([
  ['application/json', '636166e9'],
  ['text/plain; charset=shift_jis', '93fa96'],
  ['text/plain; charset=klingon', '41'],
])('under %s, the bytes %s cannot be read', async (type, hex) => {
  const bytes = Buffer.from(hex, 'hex');
  expect(() => decodeBody(bytes, type)).toThrow(UnreadableText);
  await expect(byteByByte(bytes, type)).rejects.toThrow(UnreadableText);
});
