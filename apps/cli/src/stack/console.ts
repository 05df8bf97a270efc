import { fileURLToPath } from 'node:url';
import type { Settings } from '@belay/platform';
import { PACKAGE_ROOT } from '@belay/platform/this-package';

/** Where the console's built files are, for the gateway to serve. */
export function consoleFolder(): string {
  return fileURLToPath(new URL('apps/console/dist/', PACKAGE_ROOT));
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
