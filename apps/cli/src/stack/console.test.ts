import { expect, test } from 'vitest';
import { consoleAddress } from './console.ts';

const URL = 'http://127.0.0.1:7340';
const local = { host: '127.0.0.1' };

test.each([
  ['a generated key on loopback', local, true],
  ['a configured key', { ...local, adminKey: 'a&b' }, false],
  ['a server on every interface', { host: '0.0.0.0' }, false],
  ['a server behind a proxy', { ...local, publicUrl: 'https://belay.example.com' }, false],
])('the address for %s signs in on a terminal, and in a log only if that is harmless', (_, settings, inLogs) => {
  expect(consoleAddress(URL, settings, 'a&b', true)).toBe(`${URL}/console#key=a%26b`);
  expect(consoleAddress(URL, settings, 'a&b', false)).toBe(`${URL}/console${inLogs ? '#key=a%26b' : ''}`);
});
