import { fileURLToPath } from 'node:url';
import { PACKAGE_ROOT } from '@belay/platform/this-package';

/** Where the console's built files are, for the gateway to serve. */
export function consoleFolder(): string {
  return fileURLToPath(new URL('apps/console/dist/', PACKAGE_ROOT));
}

/**
 * The console's URL. It includes the admin key only on a terminal, since any other output may be a log that others
 * read.
 */
export function consoleAddress(url: string, adminKey: string, onTerminal: boolean): string {
  return `${url}/console${onTerminal ? `#key=${encodeURIComponent(adminKey)}` : ''}`;
}
