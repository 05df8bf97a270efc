import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { Encryption } from './encryption.ts';

const [older, newer] = [randomBytes(32), randomBytes(32)];
const encryption = new Encryption([older]);

test.each(['', 'a-token', 'ü\0😀'.repeat(10_000)])(
  'a text comes back whole, and is never stored alike twice (%#)',
  (text) => {
    const stored = encryption.encrypt(text, 'row');
    expect(encryption.decrypt(stored, 'row')).toBe(text);
    expect(encryption.encrypt(text, 'row')).not.toBe(stored);
  },
);

test('a value that was changed, cut short or moved to another row does not decrypt', () => {
  const stored = encryption.encrypt('a-token', 'ann');
  const parts = stored.split('.');
  const relabelled = parts.with(2, encryption.encrypt('', 'bob').split('.')[2]).join('.');
  const flipped = parts.with(3, (parts[3].startsWith('A') ? 'B' : 'A') + parts[3].slice(1)).join('.');
  for (const moved of [stored, relabelled]) expect(() => encryption.decrypt(moved, 'bob')).toThrow('was changed');
  for (const damaged of [flipped, stored.slice(0, -4), stored.slice(0, 60), 'a-token'])
    expect(() => encryption.decrypt(damaged, 'ann')).toThrow('was changed');
});

test('the first key encrypts, any decrypts, and a value keeps its purpose under a new key', () => {
  const both = new Encryption([newer, older]);
  const stored = encryption.encrypt('a-token', 'ann');
  expect(both.decrypt(stored, 'ann')).toBe('a-token');
  const moved = both.reencrypt(stored);
  expect(new Encryption([newer]).decrypt(moved, 'ann')).toBe('a-token');
  expect(() => both.decrypt(moved, 'bob')).toThrow('was changed');
  expect(() => encryption.decrypt(moved, 'ann')).toThrow(`(id ${both.keyIds[0]}) that this process lacks`);
});

test('with no key, only a credential that may be stored in clear is stored', () => {
  const none = new Encryption([]);
  expect(none.decryptIfEncrypted(none.encryptIfKeyed('{}', 'row'), 'row')).toBe('{}');
  expect(() => none.encrypt('a-token', 'row')).toThrow('set BELAY_ENCRYPTION_KEY');
  expect(() => none.decryptIfEncrypted(encryption.encryptIfKeyed('{}', 'row'), 'row')).toThrow('lacks');
});
