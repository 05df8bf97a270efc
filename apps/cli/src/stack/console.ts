import { fileURLToPath } from 'node:url';
import type { Settings } from '@belay/platform';

/** Where the console's built files are, for the gateway to serve. */
export function consoleFolder(): string {
  return fileURLToPath(new URL('.', import.meta.resolve('@belay/console/index.html')));
}

/**
 * Output that is not a terminal may be a log that others read. There the address signs in only with a key that Belay
 * generated, for a server that no other machine is meant to reach.
 */
export function consoleAddress(
  url: string,
  given: Pick<Settings, 'host' | 'publicUrl' | 'adminKey'>,
  adminKey: string,
  onTerminal: boolean,
): string {
  const isLocal = [given.host, new URL(given.publicUrl ?? url).hostname].every((host) => LOOPBACK.test(host));
  const signsIn = onTerminal || (given.adminKey === undefined && isLocal);
  return `${url}/console${signsIn ? `#key=${encodeURIComponent(adminKey)}` : ''}`;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/;
