// Reads what DATABASE_URL says about TLS and the schema. The `pg` library reads the rest.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { BelayError, didYouMean, errorCode, quote } from '@belay/workflow-model';

export interface DatabaseAddress {
  /** The URL without the parameters that are read here. */
  readonly connectionString: string;
  /** The ways to connect, in the order in which they are tried. False is without TLS. */
  readonly ssl: readonly (ConnectionOptions | false)[];
  /** Prisma's `?schema=`. It is created if it does not exist. */
  readonly schema: string | undefined;
  readonly searchPath: string | undefined;
}

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** Each file's parameter, and its name in `~/.postgresql`. */
const FILES = { sslrootcert: 'root.crt', sslcert: 'postgresql.crt', sslkey: 'postgresql.key', sslcrl: 'root.crl' };
const READ_HERE = ['schema', 'search_path', 'ssl', 'sslmode', 'sslpassword', ...Object.keys(FILES)];
const OTHER_SSL_PARAMETERS = /^ssl(sni|negotiation|compression|certmode|crldir|_m(in|ax)_protocol_version)$/;
const OTHER_DRIVERS = new Map([
  ['currentschema', 'Write schema=NAME.'],
  ['sslaccept', 'Write sslmode=verify-full or sslmode=require.'],
]);
/** The `pg` library's own spellings, of `ssl` and of `sslmode`. */
const AS_SSL_MODE = new Map(
  Object.entries({ true: 'verify-full', 1: 'verify-full', false: 'disable', 0: 'disable', 'no-verify': 'require' }),
);

export function readDatabaseUrl(url: string, env: NodeJS.ProcessEnv = process.env): DatabaseAddress {
  const [base = '', ...query] = url.split('?');
  // `pg` also takes a URL without a host.
  const parsed = URL.parse(base.replace('@/', '@host/'));
  // A password that begins with digits, up to a slash or the like, would pass for a port.
  if (!parsed || (parsed.username === '' && /^[^=]*@/.test(url)))
    throw refusal(
      'It is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE, with one host. In a password, write / ? and # as %2F %3F and %23.',
    );
  const parameters = new URLSearchParams(query.join('?'));
  for (const name of parameters.keys()) refuseIfMisspelt(name);
  const rest = new URLSearchParams([...parameters].filter(([name]) => !READ_HERE.includes(name)));
  // To psql a plus in a password or a path is no space.
  const forTls = new URLSearchParams(query.join('?').replaceAll('+', '%2B'));
  const isUnixSocket = /^[^/]*\/\/([^/]*@)?%2f/i.test(base) || parameters.get('host')?.startsWith('/');
  return {
    connectionString: rest.size > 0 ? `${base}?${rest.toString()}` : base,
    ssl: isUnixSocket ? [false] : readSsl(forTls, env),
    schema: parameters.get('schema') || undefined,
    searchPath: parameters.get('search_path') || undefined,
  };
}

/** Other drivers' parameters are passed over, but not one by which its writer meant to ask for TLS or for a schema. */
function refuseIfMisspelt(name: string): void {
  if (READ_HERE.includes(name) || OTHER_SSL_PARAMETERS.test(name)) return;
  const meant = OTHER_DRIVERS.get(name.toLowerCase()) ?? didYouMean(name, READ_HERE);
  if (meant !== undefined) throw refusal(`Belay does not know its parameter ${quote(name)}. ${meant}`);
}

/** As psql does, where `pg` would take `prefer`, `require` and `verify-ca` for `verify-full`. */
function readSsl(parameters: URLSearchParams, env: NodeJS.ProcessEnv): DatabaseAddress['ssl'] {
  const given = (name: string) => parameters.get(name) || env[`PG${name.toUpperCase()}`] || undefined;
  const usesSystemRoots = given('sslrootcert') === 'system';
  const written =
    parameters.get('sslmode') || parameters.get('ssl') || env.PGSSLMODE || (usesSystemRoots ? 'verify-full' : 'prefer');
  const mode = AS_SSL_MODE.get(written) ?? written;
  if (!SSL_MODES.includes(mode)) throw refusal(`The sslmode "${written}" is not one of ${SSL_MODES.join(', ')}.`);
  if (mode === 'disable') return [false];
  if (usesSystemRoots && mode !== 'verify-full') throw refusal('sslrootcert=system needs sslmode=verify-full.');

  const read = (name: keyof typeof FILES) => {
    const usual = join(env.HOME ?? homedir(), '.postgresql', FILES[name]);
    const file = given(name) ?? (existsSync(usual) ? usual : undefined);
    try {
      return file === undefined ? undefined : readFileSync(file);
    } catch (error) {
      throw refusal(`The ${name} ${file} cannot be read (${errorCode(error)}).`);
    }
  };
  const ca = usesSystemRoots ? undefined : read('sslrootcert');
  if (mode === 'verify-ca' && !ca)
    throw refusal('sslmode=verify-ca needs the certificate of your CA, as sslrootcert=FILE.');
  const tls: ConnectionOptions = {
    ca,
    cert: read('sslcert'),
    key: read('sslkey'),
    crl: read('sslcrl'),
    passphrase: parameters.get('sslpassword') ?? undefined,
    // Whenever there is a root certificate, the server's is checked against it. Only verify-full checks the name.
    rejectUnauthorized: mode === 'verify-full' || ca !== undefined,
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (mode === 'allow') return [false, tls];
  return mode === 'prefer' ? [tls, false] : [tls];
}

function refusal(problem: string): BelayError {
  return new BelayError('bad_settings', `DATABASE_URL cannot be used. ${problem}`);
}
