import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/**
 * Refuses requests from other sites' web pages, including by DNS rebinding. Rebinding needs a host name, so any IP
 * address is accepted as the Host.
 */
export function checkOrigin(
  { host = '', origin }: IncomingHttpHeaders,
  settings: Pick<Settings, 'host' | 'publicUrl'>,
): void {
  const own = [...LOOPBACK, settings.host.toLowerCase(), URL.parse(settings.publicUrl ?? '')?.hostname];
  const asked = /^[\w.:[\]-]+$/.test(host) ? URL.parse(`http://${host}`) : null;
  if (!asked || !(own.includes(asked.hostname) || isIP(asked.hostname.replace(/^\[|\]$/g, '')))) {
    const message = `MCP is not served under the host ${JSON.stringify(host)}. If that is this server's name, set BELAY_PUBLIC_URL to its address.`;
    throw new BelayError('forbidden', message);
  }
  if (origin === undefined) return;
  const page = URL.parse(origin);
  if (page && (own.includes(page.hostname) || page.host === asked.host)) return;
  const message = `MCP is not served to pages of ${JSON.stringify(origin)}, only to those of localhost and BELAY_PUBLIC_URL.`;
  throw new BelayError('forbidden', message);
}
