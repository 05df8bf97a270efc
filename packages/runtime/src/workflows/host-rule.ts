const DEFAULT_PORTS: Readonly<Record<string, string>> = { 'http:': '80', 'https:': '443' };

/**
 * Whether `allow.hosts` lists the host of an HTTP address. An entry without a port allows every port.
 * This looks at names only. Whoever connects must also check the address that the name resolves to.
 */
export function isHostAllowed(url: URL, hosts: readonly string[]): boolean {
  const defaultPort = DEFAULT_PORTS[url.protocol];
  if (defaultPort === undefined) return false;
  return hosts.some((entry) => {
    const isBareIpv6 = /^[^[]*:.*:/.test(entry);
    const [, host, port] = /^(\[.+\]|[^:/\\?#@]+)(?::(\d+))?$/.exec(isBareIpv6 ? `[${entry}]` : entry) ?? [];
    // Parsed as the address was, so that letter case, Unicode names and spellings of an IP address agree.
    const listed = host === undefined ? null : URL.parse(`http://${host}`);
    if (listed === null || nameOf(listed) !== nameOf(url)) return false;
    return port === undefined || Number(port) === Number(url.port || defaultPort);
  });
}

function nameOf({ hostname }: URL): string {
  return hostname.replace(/\.$/, '');
}
