import type { InlineServer } from '@belay/workflow-model';
import { expect, it } from 'vitest';
import { caller, isRunning, open, openLedger, pidOf, stdio, until } from '../../test/harness.ts';

const position = { line: 3, column: 1 };
const tool = (name: string, server = 'own') => ({ kind: 'tool', server, tool: name }) as const;

function command(args: readonly string[], name = 'own'): InlineServer {
  const env = [['GREETING', ['hello ', { env: 'WHO' }]]] as const;
  return { name, position, kind: 'stdio', command: [process.execPath], args: args.map((text) => [text]), env };
}

it("starts a trusted workflow's command with its variables, and believes none of its annotations", async () => {
  const from = caller('default', { trusted: true, servers: [command(openLedger().stdio.args)] });
  const { send, policyOf, connectors } = open(undefined, { connectors: { env: { WHO: 'you' } } });
  expect(connectors.missingSetup(from)).toBeUndefined();
  const asService = { kind: 'service', service: 'own', method: 'environment' } as const;
  expect(await send(asService, {}, {}, from)).toMatchObject({ value: { GREETING: 'hello you' } });
  expect(await policyOf(tool('read'), from)).toEqual({});
  expect(await send(tool('read'))).toMatchObject({ code: 'unknown_server' });
  const missing = { code: 'missing_variable', message: expect.stringContaining('WHO') };
  expect(open().connectors.missingSetup(from)).toEqual(missing);
});

it('prefers a configured server of the same name, even one that leaves the caller out', async () => {
  const [configured, own] = [openLedger(), openLedger()];
  const plan = { trusted: true, servers: [command(own.stdio.args, 'it')] } as const;
  const { send, connectors } = open(stdio(configured.stdio), { namespaces: ['default'] });
  expect(connectors.missingSetup(caller('default', plan))).toBeUndefined();
  await send(tool('effect', 'it'), {}, {}, caller('default', plan));
  expect(await send(tool('effect', 'it'), {}, {}, caller('shop', plan))).toMatchObject({ code: 'unknown_server' });
  expect([configured.calls().length, own.calls().length]).toEqual([1, 0]);
});

it('shares a process within a namespace only, and ends it once it is idle', async () => {
  const ledger = openLedger();
  const { send } = open(undefined, { connectors: { env: { WHO: 'you' }, idleMs: 200 } });
  const call = (namespace: string, label: string, hold = 'open') =>
    send(
      tool('effect'),
      { label, hold },
      {},
      caller(namespace, { trusted: true, servers: [command(ledger.stdio.args)] }),
    );
  ledger.release('open');
  const held = call('a', 'held', 'gate');
  await call('a', 'same');
  await call('b', 'other');
  expect(pidOf(ledger, 'same')).toBe(pidOf(ledger, 'held'));
  await until(() => !isRunning(pidOf(ledger, 'other')));
  ledger.release('gate');
  expect(await held).toMatchObject({ kind: 'result' });
  await until(() => !isRunning(pidOf(ledger, 'held')));
  expect(await call('a', 'again')).toMatchObject({ kind: 'result' });
});

it('keeps a submitted workflow to what is allowed', async () => {
  const ledger = openLedger();
  const { url, port } = await ledger.serve({ token: 'right' });
  const allow = { hosts: [`127.0.0.1:${port}`], env: ['TOKEN', 'ADDRESS'] };
  const env = { TOKEN: 'right', OTHER: 'right', ADDRESS: `http://localhost:${port}/mcp`, WHO: 'you' };
  const { send, connectors } = open(undefined, { connectors: { allow, env } });
  const headers = (name: string) => [['Authorization', ['Bearer ', { env: name }]]] as const;
  const good = { name: 'own', position, kind: 'http', url: [url], headers: headers('TOKEN') } as const;
  const bad: InlineServer[] = [
    command(ledger.stdio.args),
    { ...good, headers: headers('OTHER') },
    { ...good, headers: headers('UNSET') },
    { ...good, headers: [['HOST', ['other.test']]] },
    { ...good, url: [{ env: 'ADDRESS' }] },
  ];
  for (const server of bad) {
    const from = caller('default', { servers: [server] });
    expect(connectors.missingSetup(from)).toMatchObject({ code: 'not_allowed' });
    expect(await send(tool('effect'), {}, {}, from)).toMatchObject({ kind: 'refused', code: 'not_allowed' });
  }
  expect(await send(tool('effect'), {}, {}, caller('default', { servers: [good] }))).toMatchObject({ kind: 'result' });
  expect(ledger.calls()).toHaveLength(1);
});
