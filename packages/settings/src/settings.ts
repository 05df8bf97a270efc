import type {
  AgentSettings,
  ModelSettings,
  NoticeSettings,
  OidcSettings,
  Person,
  PolicyRule,
  ServerSettings,
  ServiceSettings,
  TrustedIssuer,
} from '@belay/runtime';
import type { DocumentLimits, Launch } from '@belay/workflow-model';
import type { NamedSecret, SecretLists } from './secrets.ts';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

export const LOG_FORMATS = ['text', 'json'] as const;

/** The environment and belay.yaml, checked once. Paths are absolute. */
export abstract class Settings {
  abstract readonly configFile: string | null;
  /** The folder of belay.yaml, else the working directory. */
  abstract readonly projectDir: string;
  abstract readonly home: string;
  abstract readonly host: string;
  abstract readonly port: number;
  /** Workers and schedulers listen only if the port was asked for. */
  abstract readonly portIsSet: boolean;
  /** With no slash at its end. */
  abstract readonly publicUrl: string;
  /** A private JWK, as JSON text. */
  abstract readonly signingKey?: string;
  /** The first encrypts, and any of them decrypts. Empty if BELAY_ENCRYPTION_KEY is not set. */
  abstract readonly encryptionKeys: readonly Uint8Array[];
  abstract readonly trustedIssuers: readonly TrustedIssuer[];
  abstract readonly oidc?: OidcSettings;
  abstract readonly adminKey?: string;
  abstract readonly databaseUrl?: string;
  /** The operator asserts that a failover loses no commit, so a new Postgres timeline does not start a quarantine. */
  abstract readonly losslessFailover: boolean;
  abstract readonly redisUrl?: string;
  abstract readonly url?: string;
  abstract readonly apiKey?: string;
  abstract readonly logLevel: (typeof LOG_LEVELS)[number];
  /** Without one, logs are text. */
  abstract readonly logFormat?: (typeof LOG_FORMATS)[number];
  abstract readonly workflows: string[];
  abstract readonly workspace: string;
  /** The `mcpServers` files that the settings import. */
  abstract readonly imports: string[];
  abstract readonly servers: ReadonlyMap<string, ServerSettings>;
  abstract readonly services: ReadonlyMap<string, ServiceSettings>;
  abstract readonly agents: ReadonlyMap<string, AgentSettings>;
  abstract readonly policies: readonly PolicyRule[];
  abstract readonly toolsets: ReadonlyMap<string, ToolsetSettings>;
  abstract readonly models: ModelSettings;
  abstract readonly guides: Pick<Launch, 'judge'>;
  abstract readonly allow: {
    readonly hosts: string[];
    readonly env: string[];
    /** No list of namespaces means all of them. */
    readonly webhookSecrets: readonly { readonly variable: string; readonly namespaces?: readonly string[] }[];
  };
  abstract readonly notices: ReadonlyMap<string, NoticeSettings>;
  abstract readonly people: ReadonlyMap<string, Person>;
  /** Null keeps runs for ever. */
  abstract readonly retentionMs: number | null;
  /** How long an entry of the audit log is kept. Null is for ever. */
  abstract readonly auditRetentionMs: number | null;
  abstract readonly limits: {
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
    readonly requestMemoryBytes: number;
    readonly recoveries: number;
    readonly storedEvents: number;
    readonly storedEventBytes: number;
  };
  abstract readonly worker: {
    /** The pools that this process serves. Only workers of the default one drive runs. */
    readonly pools: readonly string[];
    readonly maxRuns: number;
    readonly maxCallsPerServer: number;
    readonly memoryBytes: number;
    readonly maxConnectedRuns: number;
    readonly leaseMs: number;
    readonly drainMs: number;
    readonly cancelGraceMs: number;
  };
  /** The values to mask in results, errors and logs, longest first. */
  abstract readonly secrets: readonly NamedSecret[];
  /** For the variables that a workflow reads itself. */
  abstract readonly secretLists: SecretLists;
}

export interface ToolsetSettings {
  readonly name: string;
  /** A key needs one of them. Without a list, every key of the namespace may use it. */
  readonly roles?: readonly string[] | undefined;
  readonly namespace: string;
  /** Patterns, as in policies. */
  readonly tools: readonly string[];
  readonly search: boolean;
}
