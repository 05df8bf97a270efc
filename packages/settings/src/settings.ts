import type {
  AgentSettings,
  ModelSettings,
  NoticeSettings,
  OidcSettings,
  ServerSettings,
  ServiceSettings,
  TrustedIssuer,
} from '@belay/runtime';
import type { DocumentLimits, Launch } from '@belay/workflow-model';
import type { NamedSecret, SecretLists } from './secrets.ts';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

export const LOG_FORMATS = ['text', 'json'] as const;

/** The environment and belay.yaml, checked once. Paths are absolute. */
export interface Settings {
  readonly configFile: string | null;
  /** The folder of belay.yaml, else the working directory. */
  readonly projectDir: string;
  readonly home: string;
  readonly host: string;
  readonly port: number;
  /** Workers and schedulers listen only if the port was asked for. */
  readonly portIsSet: boolean;
  /** With no slash at its end. */
  readonly publicUrl: string;
  /** A private JWK, as JSON text. */
  readonly signingKey?: string;
  readonly trustedIssuers: readonly TrustedIssuer[];
  readonly oidc?: OidcSettings;
  readonly adminKey?: string;
  readonly databaseUrl?: string;
  /** A new timeline of the same database has lost no commit. */
  readonly losslessFailover: boolean;
  readonly redisUrl?: string;
  readonly url?: string;
  readonly apiKey?: string;
  readonly logLevel: (typeof LOG_LEVELS)[number];
  /** Without one, logs are text. */
  readonly logFormat?: (typeof LOG_FORMATS)[number];
  readonly workflows: string[];
  readonly workspace: string;
  /** The `mcpServers` files that the settings import. */
  readonly imports: string[];
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly agents: ReadonlyMap<string, AgentSettings>;
  readonly models: ModelSettings;
  readonly guides: Pick<Launch, 'judge'>;
  readonly allow: {
    readonly hosts: string[];
    readonly env: string[];
    /** No list of namespaces means all of them. */
    readonly webhookSecrets: readonly { readonly variable: string; readonly namespaces?: readonly string[] }[];
  };
  readonly notices: ReadonlyMap<string, NoticeSettings>;
  /** Null keeps runs for ever. */
  readonly retentionMs: number | null;
  readonly limits: {
    readonly document: DocumentLimits;
    readonly inputBytes: number;
    readonly resultBytes: number;
    readonly activations: number;
    readonly runBytes: number;
    readonly childDepth: number;
    readonly callTimeoutMs: number;
    readonly agentTurns: number;
    readonly toolResultBytes: number;
    readonly requestsPerSecond: number;
    readonly streamsPerKey: number;
    readonly recoveries: number;
  };
  readonly worker: {
    /** The pools that this process serves. Only workers of the default one drive runs. */
    readonly pools: readonly string[];
    readonly maxRuns: number;
    readonly maxConnectedRuns: number;
    readonly leaseMs: number;
    readonly drainMs: number;
    readonly cancelGraceMs: number;
  };
  /** The values to mask in results, errors and logs, longest first. */
  readonly secrets: readonly NamedSecret[];
  /** For the variables that a workflow reads itself. */
  readonly secretLists: SecretLists;
}
