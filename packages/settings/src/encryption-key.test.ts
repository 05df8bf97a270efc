import { expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';

const key = Buffer.alloc(32, 0xfb);
const hex = key.toString('hex');
const load = (value) => loadSettings({ BELAY_ENCRYPTION_KEY: value }, import.meta.dirname);

test('keys are read as hex or base64, and each is masked', () => {
  const written = [hex, hex.toUpperCase(), key.toString('base64'), key.toString('base64url')];
  const { encryptionKeys, secrets } = load(`${written.join(', ')}\n`);
  expect(encryptionKeys).toEqual([key, key, key, key]);
  expect(secrets.map(({ value }) => value).toSorted()).toEqual(written.toSorted());
  expect(load('').encryptionKeys).toEqual([]);
});

test.each([hex.slice(2), `${hex}00`, hex.slice(32), `${hex},`, `${hex} ${hex}`, 'a passphrase'])(
  'a key of another form is refused, and not quoted: %s',
  (value) => {
    expect(() => load(value)).toThrow(/BELAY_ENCRYPTION_KEY must be 32 bytes.*openssl rand -hex 32/);
    expect(() => load(value)).not.toThrow(value);
  },
);
