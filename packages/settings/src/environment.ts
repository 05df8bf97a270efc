import { PROXY_VARIABLES, readProxyAddress } from '@belay/runtime';
import type { Diagnostic } from '@belay/workflow-model';
import { z } from 'zod';
import { HOW_TO_MAKE_A_KEY, readEncryptionKeys } from './encryption-key.ts';
import { LOG_FORMATS, LOG_LEVELS } from './settings.ts';
import { privatePartOf } from './signing-key.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

const PORT_RULE = 'must be a whole number from 0 to 65535';

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

const address = z
  .string()
  .refine(isHttpUrl, 'must be an address that starts with http:// or https://')
  .transform((url) => url.replace(/\/+$/, ''));

/** No error message quotes the value, since several of these are secrets. */
const environmentSchema = z
  .object({
    BELAY_CONFIG: z.string(),
    BELAY_HOME: z.string(),
    BELAY_HOST: z
      .string()
      .regex(/^(?:[\w.-]+|\[?[\da-f]*:[\da-f]*:[\w:.%]*\]?)$/i, 'must be a host name or an IP address, without a port')
      .transform((host) => host.replace(/^\[|\]$/g, '')),
    BELAY_PORT: z
      .string()
      .regex(/^\d{1,5}$/, PORT_RULE)
      .transform(Number)
      .pipe(z.number().max(65_535, PORT_RULE)),
    BELAY_PUBLIC_URL: address,
    BELAY_ADMIN_KEY: z
      .string()
      .min(16, 'must be at least 16 characters long')
      .regex(/^[ -~]*$/, 'must be plain ASCII, since it travels in a header'),
    BELAY_SIGNING_KEY: z.string().refine(privatePartOf, 'must be a private Ed25519 or P-256 key, as a JWK in JSON'),
    BELAY_ENCRYPTION_KEY: z
      .string()
      .refine(
        readEncryptionKeys,
        `must be 32 bytes as hex or base64, or several such keys with commas between them. ${HOW_TO_MAKE_A_KEY}`,
      ),
    DATABASE_URL: z.string().regex(/^postgres(?:ql)?:\/\//i, 'must start with postgres:// or postgresql://'),
    REDIS_URL: z
      .string()
      .regex(/^rediss?(\+sentinel)?:\/\//i, 'must start with redis://, rediss:// or redis+sentinel://'),
    BELAY_URL: address,
    BELAY_API_KEY: z.string(),
    BELAY_LOG_LEVEL: z
      .string()
      .toLowerCase()
      .pipe(z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`)),
    BELAY_LOG_FORMAT: z.string().toLowerCase().pipe(z.enum(LOG_FORMATS, 'must be text or json')),
  })
  .partial();

/** A variable that is wrong is reported and left out, so that the settings file is still checked. */
export function readEnvironment(env: Environment): {
  variables: z.output<typeof environmentSchema>;
  errors: Diagnostic[];
} {
  const given = new Map(Object.keys(environmentSchema.shape).map((name) => [name, env[name]?.trim() || undefined]));
  const errors = (environmentSchema.safeParse(Object.fromEntries(given)).error?.issues ?? []).map((issue) => {
    const name = String(issue.path[0]);
    given.delete(name);
    return environmentError(name, `${name} ${issue.message}.`);
  });
  return { variables: environmentSchema.parse(Object.fromEntries(given)), errors };
}

/** A proxy that Belay cannot use is an error, since its requests would otherwise go round it unnoticed. */
export function checkProxies(env: Environment): Diagnostic[] {
  return PROXY_VARIABLES.filter(
    (name) => /^http/i.test(name) && env[name]?.trim() && !readProxyAddress(env[name].trim()),
  ).map((name) =>
    environmentError(
      name,
      `${name} must be the address of an HTTP proxy, such as http://USER:PASSWORD@proxy:3128. In a password, write / ? and # as %2F %3F and %23. Belay has no SOCKS.`,
    ),
  );
}

export function environmentError(name: string, message: string): Diagnostic {
  const hint = `Change ${name} in the environment, or unset it.`;
  return { code: 'bad_environment', message, file: null, line: 1, column: 1, path: name, hint };
}
