import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { open, openLedger, stdio } from '../test/harness.ts';

const late = { mayWrite: () => false };

it('writes nothing to a stdio server once the lease has run out', async () => {
  const ledger = openLedger();
  const { call } = open(stdio(ledger.stdio));
  expect(await call('effect', { label: 'pay' }, late)).toMatchObject({ kind: 'not_sent' });
  expect(await call('effect', { label: 'pay' })).toMatchObject({ kind: 'result' });
  expect(ledger.calls('pay')).toHaveLength(1);
});

it("calls no module's function once the lease has run out", async () => {
  const path = join(openLedger().dir, 'till.mjs');
  writeFileSync(path, 'let calls = 0; export const pay = () => ++calls;');
  const services = new Map([['Till', { kind: 'module', path, methods: new Map() }]]);
  const { send } = open(undefined, { connectors: { services } });
  const target = { kind: 'service', service: 'Till', method: 'pay' };
  expect(await send(target, {}, late)).toMatchObject({ kind: 'not_sent' });
  expect(await send(target)).toEqual({ kind: 'result', value: 1 });
});
