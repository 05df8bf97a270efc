import type { ServiceSettings, ToolSettings } from '@belay/runtime';
import { expect, it } from 'vitest';
import { caller, open, openLedger, stdio } from '../../test/harness.ts';

const target = (service: string, method: string) => ({ kind: 'service', service, method }) as const;
const bound = (methods: Record<string, ToolSettings>, namespaces?: string[]): ServiceSettings => ({
  kind: 'mcp',
  server: 'it',
  methods: new Map(Object.entries(methods)),
  namespaces,
});

it("adds a service's settings to its server's, and lifts none", async () => {
  const ledger = openLedger();
  const orders = bound({
    effect: { requiresApproval: false, repeatable: true },
    read: { requiresApproval: true },
    echo: { idempotencyArgument: 'request_id' },
  });
  const { send, policyOf } = open(stdio(ledger.stdio), {
    tools: new Map([['effect', { requiresApproval: true, repeatable: false }]]),
    connectors: { services: new Map([['Orders', orders]]) },
  });
  expect(await policyOf(target('Orders', 'effect'))).toEqual({
    server: 'it',
    requiresApproval: true,
    repeatable: false,
  });
  expect(await policyOf(target('it', 'effect'))).toEqual({ server: 'it', requiresApproval: true, repeatable: false });
  expect(await policyOf(target('Orders', 'read'))).toEqual({
    server: 'it',
    requiresApproval: true,
    annotatedSafe: true,
  });
  expect(await policyOf(target('Orders', 'echo'))).toEqual({ server: 'it', repeatable: true });
  await send(target('Orders', 'echo'));
  expect(ledger.calls()).toMatchObject([{ tool: 'echo', arguments: { request_id: 'run/step' } }]);
});

it("a gate on a service's method holds for its tool by any other name, a built-in one too", async () => {
  const gate = { requiresApproval: true };
  const services = new Map([
    ['Gated', bound({ effect: gate })],
    ['Plain', bound({})],
    ['Files', { ...bound({ write_file: gate }), server: 'file_tools' }],
  ]);
  const { policyOf } = open(stdio(openLedger().stdio), { connectors: { services } });
  const tool = (server, name) => ({ kind: 'tool', server, tool: name }) as const;
  for (const way of [
    tool('it', 'effect'),
    target('it', 'effect'),
    target('Plain', 'effect'),
    tool('file_tools', 'write_file'),
  ])
    expect(await policyOf(way)).toMatchObject(gate);
  expect(await policyOf(tool('it', 'echo'))).toEqual({});
});

it('needs both the service and its server to admit the namespace', async () => {
  const ledger = openLedger();
  const services = new Map([
    ['Open', bound({})],
    ['it', bound({}, ['hr'])],
  ]);
  const { send } = open(stdio(ledger.stdio), { namespaces: ['default', 'hr'], connectors: { services } });
  expect(await send(target('it', 'effect'))).toMatchObject({ code: 'unknown_service' });
  expect(await send(target('Open', 'effect'), {}, {}, caller('shop'))).toMatchObject({ code: 'unknown_server' });
  expect(await send(target('Opne', 'effect'))).toMatchObject({ message: expect.stringContaining('"Open"') });
  expect(ledger.calls()).toEqual([]);
  expect(await send(target('it', 'effect'), {}, {}, caller('hr'))).toMatchObject({ kind: 'result' });
  expect(await send(target('file_tools', 'list_files'))).toMatchObject({ kind: 'result' });
});
