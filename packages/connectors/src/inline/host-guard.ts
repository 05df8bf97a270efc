import { type LookupAddress, lookup as systemLookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { isHostAllowed } from '@belay/runtime';
import { FailureError } from '../failure.ts';
import type { HostGuard } from '../http/http-client.ts';

/**
 * Lets a server be reached only at `allow.hosts`. The socket connects to the very addresses that were checked, so a
 * name cannot pass the check and then resolve to another address. Node does no lookup for a literal IP address, which
 * passes only if it is listed itself.
 */
export function hostGuard(server: string, hosts: readonly string[], lookup: LookupFunction = systemLookup): HostGuard {
  return (url) => {
    if (!isHostAllowed(url, hosts)) throw new FailureError(hostNotAllowed(server, url));
    return (hostname, options, done) => {
      lookup(hostname, { ...options, all: true }, (error, found, family = 0) => {
        if (error) return done(error, []);
        const addresses = typeof found === 'string' ? [{ address: found, family }] : found;
        permitted(addresses, url, hosts).then(
          (usable) => {
            const [first] = usable;
            if (first === undefined) done(notPublic(server, url), []);
            else done(null, options.all ? usable : first.address, first.family);
          },
          () => done(notPublic(server, url), []),
        );
      });
    };
  };
}

export function hostNotAllowed(server: string, url: URL) {
  const message = `The workflow's server "${server}" may not reach ${url.host}. List it under allow.hosts in belay.yaml, or define the server there.`;
  return { kind: 'refused', code: 'not_allowed', message } as const;
}

/**
 * The message leaves out the resolved address, so that a workflow's author learns nothing about the worker's network.
 */
function notPublic(server: string, url: URL): FailureError {
  const message = `The workflow's server "${server}" may not reach ${url.host}, which resolves to an address that is not public. List that address too under allow.hosts in belay.yaml, or localhost for a loopback address.`;
  return new FailureError({ kind: 'refused', code: 'not_allowed', message });
}

async function permitted(addresses: LookupAddress[], url: URL, hosts: readonly string[]): Promise<LookupAddress[]> {
  const { default: ipaddr } = await import('ipaddr.js');
  const isListed = (host: string) => {
    const direct = URL.parse(`${url.protocol}//${host}:${url.port}`);
    return direct !== null && isHostAllowed(direct, hosts);
  };
  return addresses.filter(({ address }) => {
    // An IPv4 address inside an IPv6 one is judged as itself.
    const ip = ipaddr.process(address);
    const isIpv6 = ip instanceof ipaddr.IPv6;
    // ipaddr.js also calls unassigned IPv6 ranges unicast, so only 2000::/3 counts as public.
    if (ip.range() === 'unicast' && (!isIpv6 || ip.match(ipaddr.IPv6.parseCIDR('2000::/3')))) return true;
    return (
      isListed(isIpv6 ? `[${ip.toString()}]` : ip.toString()) || (ip.range() === 'loopback' && isListed('localhost'))
    );
  });
}
