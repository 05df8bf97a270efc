import { fileURLToPath } from 'node:url';
import { PACKAGE_ROOT } from '@belay/platform/this-package';

/** Where the console's built files are, for the gateway to serve. */
export function consoleFolder(): string {
  return fileURLToPath(new URL('apps/console/dist/', PACKAGE_ROOT));
}

/** The address signs in only on a terminal. Any other output may be a log that others read. */
export function consoleAddress(url: string, adminKey: string, onTerminal: boolean): string {
  return `${url}/console${onTerminal ? `#key=${encodeURIComponent(adminKey)}` : ''}`;
}
