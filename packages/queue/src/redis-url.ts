import { isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { BelayError } from '@belay/workflow-model';
import { Redis, type RedisOptions } from 'ioredis';

/** How to reach Redis. It holds only what Nest's transport and BullMQ both pass on to ioredis. */
export type RedisAddress = Pick<
  RedisOptions,
  | 'host'
  | 'port'
  | 'username'
  | 'password'
  | 'db'
  | 'family'
  | 'sentinels'
  | 'name'
  | 'sentinelUsername'
  | 'sentinelPassword'
  | 'sentinelTLS'
  | 'enableTLSForSentinelMode'
> & { tls?: { servername?: string | undefined } | undefined };

const SENTINEL_PORT = 26_379;
const SENTINEL_URL = /^redis(s?)\+sentinel:\/\/(?:([^:/]*)(?::([^/]*))?@)?([^/@?]+)\/([^/?]+)(?:\/(\d*))?(?:\?(.*))?$/i;
const SENTINEL_FORM = 'redis+sentinel://[USER:PASSWORD@]HOST[:PORT][,HOST[:PORT]...]/NAME[/DB]';

/** No error quotes the URL, which may hold a password. */
export function readRedisUrl(url: string): RedisAddress {
  if (/^rediss?\+sentinel:/i.test(url)) return readSentinelUrl(url);
  const parsed = URL.parse(url);
  if (
    !parsed ||
    !/^\/?\d*$/.test(parsed.pathname) ||
    /^[^=]*@/.test(parsed.search + parsed.hash) ||
    !canDecode(`${parsed.username}:${parsed.password}`)
  )
    throw badUrl('redis://[USER:PASSWORD@]HOST[:PORT][/DB]');
  const { host = '', port, username, password, db, family } = new Redis(url, { lazyConnect: true }).options;
  // Hosted services choose the database, or the certificate, by the name in the TLS handshake. ioredis sends none.
  const servername = parsed.searchParams.get('servername') ?? (isIP(host) === 0 ? host : undefined);
  const usesTls = parsed.protocol === 'rediss:' || Boolean(parsed.searchParams.get('tls'));
  return { host, port, username, password, db, family, tls: usesTls ? { servername } : undefined };
}

function canDecode(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

function readSentinelUrl(url: string): RedisAddress {
  const [, secure, username, password, hosts = '', name, db, query] = SENTINEL_URL.exec(url) ?? [];
  const sentinels = hosts.split(',').map((host) => {
    const { hostname, port } = URL.parse(`redis://${host}`) ?? {};
    if (!hostname || name === undefined) throw badUrl(SENTINEL_FORM);
    return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || SENTINEL_PORT) };
  });
  // Generated passwords often hold a plus, which only forms take for a space.
  const parameters = new URLSearchParams(query?.replaceAll('+', '%2B'));
  const tls = secure ? { servername: parameters.get('servername') ?? undefined } : undefined;
  return {
    sentinels,
    name: unescape(name ?? ''),
    username: username && unescape(username),
    password: password && unescape(password),
    db: Number(db || 0),
    sentinelUsername: parameters.get('sentinel_username') ?? undefined,
    sentinelPassword: parameters.get('sentinel_password') ?? undefined,
    ...(tls && { tls, sentinelTLS: tls, enableTLSForSentinelMode: true }),
  };
}

export function placeOf({ host, port, sentinels, name }: RedisAddress): string {
  if (!sentinels) return `at ${host}:${port}`;
  return `"${name}" through the sentinels ${sentinels.map((sentinel) => `${sentinel.host}:${sentinel.port}`).join(', ')}`;
}

function badUrl(form: string): BelayError {
  return new BelayError(
    'bad_settings',
    `REDIS_URL is not of the form ${form}. In a password, write / ? # @ and % as %2F %3F %23 %40 and %25.`,
  );
}
