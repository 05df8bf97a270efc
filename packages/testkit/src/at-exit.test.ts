import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('a test worker that is ended by a signal cleans up first, and still ends by it', () => {
  const program = `
    const { atExit } = await import(${JSON.stringify(new URL('at-exit.ts', import.meta.url))});
    atExit(() => console.log('cleaned'));
    setTimeout(() => {}, 30_000);
    process.kill(process.pid, 'SIGTERM');`;
  const ended = spawnSync(process.execPath, ['--input-type=module', '--eval', program], { encoding: 'utf8' });
  expect(ended).toMatchObject({ stdout: 'cleaned\n', signal: 'SIGTERM' });
});
