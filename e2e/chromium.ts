import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findOrInstall, type Program, withLock } from '@belay/local-postgres';

const CHROMIUM: Program = {
  title: 'Chromium 123 or later',
  commands: ['chromium'],
  accepts: (major) => major >= 123,
  usualFolders: () => Promise.resolve(['/opt/homebrew/bin', '/usr/local/bin']),
  packages: { debian: 'chromium', homebrew: '--cask chromium' },
};

const MAC_APPS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

/** The browser's path: `BELAY_TEST_CHROMIUM`, else one that is installed, else the system's package. */
export async function findChromium(): Promise<string> {
  const named = process.env.BELAY_TEST_CHROMIUM || MAC_APPS.find((path) => existsSync(path));
  if (named) return named;
  // While another test file installs it, it can be found before its libraries and fonts are in place.
  const lock = join(process.env.BELAY_TEST_SCRATCH ?? tmpdir(), 'chromium-lock');
  return join(await withLock(lock, () => findOrInstall(CHROMIUM, console.error)), 'chromium');
}
