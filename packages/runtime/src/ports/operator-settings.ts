import type { AnnotationTrust } from '@belay/engine';
import type { ApprovalRule, ReconcileRule } from '@belay/workflow-model';
import { admits } from '../access/principal.ts';

/** One MCP server or HTTP service from the operator's settings, with variables expanded and paths made absolute. */
export interface ServerSettings extends CallLimits {
  /** Only workers of this pool call it. */
  readonly pool?: string | undefined;
  /** `refused` for an imported server whose entry has a fault. It is down, and its calls fail with this error. */
  readonly transport:
    | ServerTransport
    | RestTransport
    | { readonly kind: 'refused'; readonly code: string; readonly message: string };
  /** Its transport is from an imported file. */
  readonly isImported?: boolean;
  /** Only for a transport that has a `url`. */
  readonly oauth?: OAuthSettings | undefined;
  readonly trustAnnotations: AnnotationTrust;
  /** HTTP statuses that prove that a call was not forwarded to it. */
  readonly unsentStatuses?: readonly number[];
  /** Each run has a connection of its own, which is never replaced. */
  readonly perRun?: boolean;
  /** Who may call it. Without a list, every namespace may. */
  readonly namespaces?: readonly string[];
  readonly tools: ReadonlyMap<string, ToolSettings>;
}

/** How Belay gets its tokens for a server, a service or an agent. What is absent is discovered. */
export interface OAuthSettings {
  readonly grant: 'authorization_code' | 'client_credentials';
  /** Each caller has their own consent and tokens. Never with client credentials. */
  readonly perUser: boolean;
  readonly scopes?: readonly string[] | undefined;
  readonly clientId?: string | undefined;
  readonly clientSecret?: string | undefined;
  readonly tokenUrl?: string | undefined;
  readonly authorizationUrl?: string | undefined;
  /** The `resource` parameter, or false to send none. */
  readonly resource?: string | false | undefined;
}

export type ServerTransport =
  | {
      readonly kind: 'stdio';
      readonly command: string;
      readonly args: readonly string[];
      readonly env: Readonly<Record<string, string>>;
      readonly cwd: string;
      /** The files from which some of `env` was read. */
      readonly envFiles?: readonly string[];
    }
  | {
      /** `http` is Streamable HTTP, falling back to HTTP+SSE for a server that speaks only that. */
      readonly kind: 'http' | 'sse';
      readonly url: string;
      readonly headers: Readonly<Record<string, string>>;
    };

/** An HTTP service. Its methods are its tools. */
export interface RestTransport {
  readonly kind: 'rest';
  /** Its name under `services`. */
  readonly service: string;
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** The absolute path of its OpenAPI document. */
  readonly openapi?: string;
}

/** A request such as `GET /orders/{id}?expand=lines`. */
export interface Route {
  readonly verb: string;
  /** It starts with a slash, and names arguments in braces. */
  readonly path: string;
  /** What is always sent in the query, without the question mark. */
  readonly query: string;
}

export interface ToolSettings extends CallLimits {
  /** These four are only for a method of an HTTP service. */
  readonly request?: Route;
  readonly body?: 'json' | 'form';
  readonly response?: 'body' | 'full';
  readonly description?: string;
  readonly repeatable?: boolean;
  readonly requiresApproval?: boolean;
  readonly approvals?: readonly ApprovalRule[];
  /** An argument that Belay fills with the call's idempotency key. Without `reconcile`, it makes the tool repeatable. */
  readonly idempotencyArgument?: string;
  readonly reconcile?: ReconcileRule;
  /** Of several methods that make the same HTTP request: the first of all, and the one whose limits count them. */
  readonly sameAs?: { readonly server: string; readonly tool: string };
  readonly countedAs?: { readonly server: string; readonly tool: string };
  /**
   * For servers older than MCP 2026-07-28, whose questions do not say which call they belong to. True gives each call
   * its own connection. False means that this tool never asks questions.
   */
  readonly asksForInput?: boolean;
}

/** What `service` and `method` mean in a workflow. */
export type ServiceSettings = {
  /** Who may call it. Without a list, every namespace may. */
  readonly namespaces?: readonly string[];
  /** By method. For an MCP server, these add to its own `tools`. */
  readonly methods: ReadonlyMap<string, ToolSettings>;
} /** A service with a `url` is among the servers, and so is of this kind too. */ & (
  | { readonly kind: 'mcp'; readonly server: string }
  /** The absolute path of a module whose exported functions are the methods. */
  | { readonly kind: 'module'; readonly path: string }
);

/** Limits on calls, counted across all workers. */
export interface CallLimits {
  readonly maxConcurrent?: number | undefined;
  readonly rate?: { readonly calls: number; readonly perMs: number } | undefined;
}

/** The identity provider whose access tokens serve as keys. */
export interface OidcSettings {
  /** Exactly as tokens give it in `iss`. */
  readonly issuer: string;
  /** A token must be meant for one of them. */
  readonly audiences: readonly string[];
  /** Without it, the issuer's discovery document names the keys. */
  readonly jwksUrl?: string | undefined;
  readonly nameClaim: string;
  readonly rolesClaim: string;
  /** Without it, scopes come from `scope` and `scp`. */
  readonly scopesClaim?: string | undefined;
  readonly scopePrefix?: string | undefined;
  /** Every token's namespace, or the claim that must name one. */
  readonly namespace: string | { readonly claim: string };
}

/** One of the `a2a_agents` in the operator's settings. */
export interface AgentSettings {
  /** Where its card is found, and the audience of handoff tokens. */
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly oauth?: OAuthSettings | undefined;
  /** Present if Belay serves it to callers. With `roles`, only to those who have one. */
  readonly expose?: { readonly roles?: readonly string[] };
  /** If set, it overrides what the agent's card says. */
  readonly repeatable?: boolean | undefined;
  readonly requiresApproval?: boolean | undefined;
  readonly approvals?: readonly ApprovalRule[];
  readonly reconcile?: ReconcileRule | undefined;
  readonly unsentStatuses?: readonly number[] | undefined;
  readonly namespaces?: readonly string[] | undefined;
}

export function agentsFor(agents: ReadonlyMap<string, AgentSettings>, namespace: string): Map<string, AgentSettings> {
  return new Map([...agents].filter(([, agent]) => admits(agent, namespace)));
}

/** The `models` of the operator's settings, with variables expanded and the built-in providers filled in. */
/** In a list, each model takes over when the one before it fails. */
export type ModelChoice = string | readonly string[];

export interface ModelSettings {
  readonly default?: ModelChoice;
  /** The provider that answers `/moderations`. */
  readonly moderation: string;
  readonly aliases: ReadonlyMap<string, ModelChoice>;
  readonly providers: ReadonlyMap<string, ProviderSettings>;
  /** What `zai` alone means. */
  readonly zaiModel: string;
  /** By `provider/model`. Read it with `infoOf`. */
  readonly info?: ReadonlyMap<string, ModelInfo>;
}

export interface ModelInfo {
  readonly contextWindow?: number | undefined;
  readonly price?: Price | undefined;
  /** A model takes images unless this is false. */
  readonly images?: boolean | undefined;
}

/** For a million tokens. */
export interface Price {
  readonly input: number;
  readonly cachedInput: number;
  readonly cacheWrite: number;
  readonly output: number;
}

export interface ProviderSettings {
  readonly type: 'openai' | 'anthropic' | 'google' | 'openai-compatible' | 'zai';
  readonly baseUrl: string;
  /** Whether an `openai` provider is spoken to through the Responses API rather than Chat Completions. */
  readonly usesResponses?: boolean;
  readonly apiKey?: string;
  /** The variable to name when the key is missing or refused. A provider without one needs no key. */
  readonly keyVariable?: string;
  /** Sent with every request. `baseUrl` has no query of its own. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string>>;
  /** A variable that these settings use and that is not set, so that the provider cannot be called. */
  readonly unsetVariable?: string;
}

export const NOTICE_EVENTS = ['work_item.created', 'work_item.reminder', 'run.failed'] as const;

export type NoticeEvent = (typeof NOTICE_EVENTS)[number];

export type NoticeSettings = {
  readonly events: readonly NoticeEvent[];
  /** Absent for all. */
  readonly namespaces?: readonly string[] | undefined;
} & (WebhookNotice | EmailNotice | SlackNotice);

export interface WebhookNotice {
  readonly type: 'webhook';
  readonly url: string;
  readonly secret: string;
}

export interface EmailNotice {
  readonly type: 'email';
  readonly smtp: string;
  readonly from: string;
  /** Who is told of failed runs: people's names, roles and addresses. */
  readonly to: readonly string[];
  readonly linkLifeMs: number;
}

export interface SlackNotice {
  readonly type: 'slack';
  readonly token: string;
  /** Null in a process that lacks its variable. */
  readonly signingSecret: string | null;
  readonly channel: string;
  /** With no slash at its end. */
  readonly apiUrl: string;
}

/** One of the `people`, who answer work items from mail or Slack, with no key. */
export interface Person {
  readonly name: string;
  readonly email?: string | undefined;
  readonly slack?: string | undefined;
  readonly roles: readonly string[];
  /** Absent for all. */
  readonly namespaces?: readonly string[] | undefined;
}
