import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findOrInstall, type Program } from '@belay/local-postgres';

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
  return named ?? join(await findOrInstall(CHROMIUM, console.error), 'chromium');
}
