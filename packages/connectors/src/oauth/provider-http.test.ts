import { expect, test } from 'vitest';
import { discoveredUrl } from './provider-http.ts';

test.each([
  ['https://crm.example', 'https://id.example/token'],
  ['http://localhost:1', 'http://127.0.0.1:2/token'],
  ['http://[::1]:1', 'https://id.example/token'],
])('the server %s may name %s', (url, address) => {
  expect(discoveredUrl({ name: 'crm', url }, address, 'it').href).toBe(address);
});

test.each([
  ['https://crm.example', 'http://id.example'],
  ['https://crm.example', 'http://127.0.0.1:2'],
  ['https://crm.example', 'https://localhost'],
  ['https://crm.example', 'https://localhost.'],
  ['https://crm.example', 'https://[::ffff:127.0.0.1]'],
  ['https://crm.example', 'https://user:password@id.example'],
  ['http://localhost:1', 'http://id.example'],
  ['http://localhost:1', 'ftp://localhost'],
  ['http://localhost:1', '/token'],
])('the server %s may not name %s', (url, address) => {
  expect(() => discoveredUrl({ name: 'crm', url }, address, 'it')).toThrow(/must be HTTPS/);
});
