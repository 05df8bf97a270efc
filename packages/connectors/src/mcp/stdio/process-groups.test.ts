import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Ledger } from '@belay/testkit';
import { expect, it, onTestFinished } from 'vitest';
import { isRunning, open, openLedger, pidOf, stdio, until } from '../../../test/harness.ts';

/** As under `npx`, the server is a grandchild. It also ignores SIGTERM and the end of its input. */
function stubbornBehindShell(ledger: Ledger) {
  const { command, args, env } = ledger.stdioWith({ stubborn: true });
  return stdio({ command: 'sh', args: ['-c', '"$@"; true', 'sh', command, ...args], env });
}

it('ends the whole process group on close, and interrupts its calls', async () => {
  const ledger = openLedger();
  const { call, connectors } = open(stubbornBehindShell(ledger));
  const outcome = call('effect', { label: 'held', hold: 'never' });
  await until(() => ledger.calls('held').length);
  await connectors.close();
  expect(await outcome).toMatchObject({ kind: 'interrupted' });
  await until(() => !isRunning(pidOf(ledger, 'held')));
});

it('keeps Ctrl-C from its servers, and takes them along when it is killed', async () => {
  const ledger = openLedger();
  const script = `
    import { stdioLink } from ${JSON.stringify(new URL('child-transport.ts', import.meta.url))};
    import { ProcessGroups } from ${JSON.stringify(new URL('process-groups.ts', import.meta.url))};
    import { Intake } from ${JSON.stringify(new URL('../../intake.ts', import.meta.url))};
    process.on('SIGINT', () => console.log('draining'));
    const context = { name: 'it', resultBytes: 1000, logger: console, groups: new ProcessGroups(console), intake: new Intake() };
    const { transport } = stdioLink(${JSON.stringify(stubbornBehindShell(ledger))}, context);
    await transport.start();
    const params = { name: 'effect', arguments: { label: 'held', hold: 'gate' } };
    await transport.send({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });`;
  const belay = spawn(process.execPath, ['--conditions=@belay/source', '--input-type=module', '-e', script], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void belay.kill('SIGKILL'));
  await until(() => ledger.calls('held').length);

  process.kill(-Number(belay.pid), 'SIGINT');
  await once(belay.stdout, 'data');
  ledger.release('gate');
  await until(() => ledger.entries().some(({ event }) => event === 'finished'));

  expect(isRunning(pidOf(ledger, 'held'))).toBe(true);
  process.kill(-Number(belay.pid), 'SIGKILL');
  await until(() => !isRunning(pidOf(ledger, 'held')));
});
