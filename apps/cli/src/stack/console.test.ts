import { expect, test } from 'vitest';
import { consoleAddress } from './console.ts';

const URL = 'http://127.0.0.1:7340';

test('the address holds the admin key only on a terminal', () => {
  expect(consoleAddress(URL, 'a&b', true)).toBe(`${URL}/console#key=a%26b`);
  expect(consoleAddress(URL, 'a&b', false)).toBe(`${URL}/console`);
});
