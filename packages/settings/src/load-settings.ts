import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DEFAULT_NAMESPACE, DEFAULT_POOL, PROXY_VARIABLES, readProxyAddress } from '@belay/runtime';
import { BelayError, type Diagnostic, formatDiagnostic, printable } from '@belay/workflow-model';
import { urlOf } from './address.ts';
import { readEncryptionKeys } from './encryption-key.ts';
import { checkProxies, type Environment, environmentError, readEnvironment } from './environment.ts';
import { readSettingsFile, resolvePath } from './file-reading.ts';
import { type Config, defaultConfig, readConfig } from './read-config.ts';
import { builtInModels } from './read-models.ts';
import { readNamespaces } from './read-tools.ts';
import { Secrets } from './secrets.ts';
import type { Settings } from './settings.ts';
import { privatePartOf } from './signing-key.ts';

const DEFAULT_FILES = ['belay.yaml', 'belay.yml'];

/**
 * Reads the environment and belay.yaml. Throws a `BelayError` whose message lists every problem. Show it without a code
 * frame, which could reveal a secret. A variable that is not set is an error only if this process needs it: not with
 * `expand: false`, not for a server outside `pools`, and for a notice only with `sendsNotices`. With
 * `takesAnswers`, those of `people` and Slack's signing secrets are needed.
 */
export function loadSettings(
  env: Environment,
  cwd: string,
  options: {
    readonly expand?: boolean;
    readonly pools?: readonly string[] | undefined;
    readonly sendsNotices?: boolean;
    readonly takesAnswers?: boolean;
  } = {},
): Settings {
  const { expand = true, pools = [DEFAULT_POOL], sendsNotices = false, takesAnswers = false } = options;
  const { variables, errors } = readEnvironment(env);
  const secrets = new Secrets();
  secrets.addKey('BELAY_ADMIN_KEY', variables.BELAY_ADMIN_KEY);
  secrets.addKey('BELAY_API_KEY', variables.BELAY_API_KEY);
  secrets.addKey('BELAY_SIGNING_KEY', privatePartOf(variables.BELAY_SIGNING_KEY ?? ''));
  for (const key of variables.BELAY_ENCRYPTION_KEY?.split(',') ?? [])
    secrets.addKey('BELAY_ENCRYPTION_KEY', key.trim());

  for (const name of PROXY_VARIABLES) secrets.addUrl(readProxyAddress(env[name]?.trim() ?? '')?.href ?? '');
  if (expand || variables.BELAY_URL !== undefined) errors.push(...checkProxies(env));
  const configFile = findConfigFile(variables.BELAY_CONFIG, cwd);
  const config = loadConfig(configFile, { env, needsVariables: expand, pools, sendsNotices, takesAnswers, secrets });
  const diagnostics = [...errors, ...config.errors];
  if (diagnostics.length > 0) throw new BelayError('bad_settings', describe(diagnostics), { diagnostics });

  const { workflows, workspace, guides, allow, limits, worker } = config.values;
  const secretLists = { secrets: config.values.secrets, notSecrets: config.values.not_secrets };
  const webhookSecrets = allow.webhook_secrets.map((entry) =>
    typeof entry === 'string'
      ? { variable: entry, namespaces: [DEFAULT_NAMESPACE] }
      : { variable: entry.variable, ...readNamespaces(entry.namespaces) },
  );
  const read = (name: string) => (Object.hasOwn(env, name) && env[name]) || '';
  for (const { variable } of webhookSecrets) secrets.addKey(variable, read(variable));
  for (const name of secretLists.secrets) secrets.addVariable(name, read(name));
  const folder = configFile === null ? cwd : dirname(configFile);
  const address = { host: variables.BELAY_HOST ?? '127.0.0.1', port: variables.BELAY_PORT ?? 7340 };
  return {
    configFile,
    projectDir: resolve(folder),
    home: resolvePath(cwd, variables.BELAY_HOME ?? '.belay'),
    ...address,
    portIsSet: variables.BELAY_PORT !== undefined,
    publicUrl: variables.BELAY_PUBLIC_URL ?? urlOf(address),
    signingKey: variables.BELAY_SIGNING_KEY,
    encryptionKeys: readEncryptionKeys(variables.BELAY_ENCRYPTION_KEY ?? '') ?? [],
    trustedIssuers: config.trustedIssuers ?? [],
    oidc: config.oidc,
    adminKey: variables.BELAY_ADMIN_KEY,
    databaseUrl: variables.DATABASE_URL,
    losslessFailover: config.values.database.lossless_failover,
    redisUrl: variables.REDIS_URL,
    url: variables.BELAY_URL,
    apiKey: variables.BELAY_API_KEY,
    logLevel: variables.BELAY_LOG_LEVEL ?? 'info',
    logFormat: variables.BELAY_LOG_FORMAT,
    workflows: workflows.map((path) => resolvePath(folder, path)),
    workspace: resolvePath(folder, workspace),
    imports: config.values.import.map((path) => resolvePath(folder, path)),
    servers: config.servers,
    services: config.services,
    agents: config.agents ?? new Map(),
    policies: config.policies ?? [],
    toolsets: config.toolsets ?? new Map(),
    models: config.models ?? builtInModels(env, secrets),
    guides,
    allow: { hosts: allow.hosts, env: allow.env, webhookSecrets },
    notices: config.notices ?? new Map(),
    people: config.people ?? new Map(),
    retentionMs: config.values.retention ?? null,
    auditRetentionMs: config.values.audit_retention ?? null,
    limits: toLimits(limits),
    worker: {
      pools,
      maxRuns: worker.max_runs,
      maxCallsPerServer: worker.max_calls_per_server,
      memoryBytes: worker.memory,
      maxConnectedRuns: worker.max_connected_runs,
      leaseMs: worker.lease,
      drainMs: worker.drain,
      cancelGraceMs: worker.cancel_grace,
    },
    secrets: secrets.list(secretLists),
    secretLists,
  };
}

function findConfigFile(named: string | undefined, cwd: string): string | null {
  if (named !== undefined) return resolvePath(cwd, named);
  return DEFAULT_FILES.map((name) => resolve(cwd, name)).find((file) => existsSync(file)) ?? null;
}

function loadConfig(file: string | null, known: Parameters<typeof readConfig>[2]): Config {
  if (file === null) return defaultConfig();
  const read = readSettingsFile(file);
  if ('unreadable' in read) {
    return defaultConfig([environmentError('BELAY_CONFIG', `The settings file ${file} ${read.unreadable}.`)]);
  }
  return read.document === null ? defaultConfig(read.errors) : readConfig(file, read.document, known);
}

function toLimits(written: Config['values']['limits']): Settings['limits'] {
  return {
    document: {
      bytes: written.document_size,
      nesting: written.document_nesting,
      nodes: written.document_nodes,
      values: written.document_values,
      aliasExpansion: written.alias_expansion,
    },
    inputBytes: written.input_size,
    resultBytes: written.result_size,
    activations: written.activations,
    runBytes: written.run_size,
    childDepth: written.child_depth,
    callTimeoutMs: written.call_timeout,
    agentTurns: written.agent_turns,
    toolResultBytes: written.tool_result_for_model,
    requestsPerSecond: written.requests_per_second,
    streamsPerKey: written.streams_per_key,
    requestMemoryBytes: written.request_memory,
    recoveries: written.recoveries,
    storedEvents: written.stored_events,
    storedEventBytes: written.stored_events_size,
  };
}

function describe(diagnostics: readonly Diagnostic[]): string {
  const details = diagnostics.map((diagnostic) =>
    diagnostic.file === null
      ? printable(`error: ${diagnostic.message} [${diagnostic.code}]\n  hint: ${diagnostic.hint}`)
      : formatDiagnostic(diagnostic, 'error'),
  );
  const count = diagnostics.length === 1 ? 'a problem' : `${diagnostics.length} problems`;
  return [`The settings have ${count}.`, ...details].join('\n');
}
