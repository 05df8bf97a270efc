import type { Json, JsonObject } from '../values/json.ts';
import type { Block, CallBlock, CallTarget, Position } from './blocks.ts';
import type { Sampling } from './sampling.ts';

/** What every format compiles to. A run pins its plan, so this shape only ever gains optional fields. */
export interface Plan {
  readonly format: 'graph' | 'steps' | 'guide';
  /** The document's `id`, else a slug of its name. */
  readonly id: string;
  readonly name: string;
  readonly description?: string;
  readonly inputs: readonly InputDeclaration[];
  /** The environment variables that its calls' arguments read. Their values are masked in all that the run records. */
  readonly env: readonly string[];
  readonly timeoutMs?: number;
  /** MCP servers that the document itself defines. A configured server of the same name wins. */
  readonly servers?: readonly InlineServer[];
  /** The models that its turns may use, as it names them, with null for the default. Their keys are checked first. */
  readonly models?: readonly (string | null)[];
  /** Its agents' `provider_options`, which are checked against the settings before its first step. */
  readonly providerOptions?: readonly NonNullable<Sampling['provider_options']>[];
  /** The tools that its agents may choose to call. */
  readonly offers?: readonly ToolOffer[];
  /** The A2A agents that it names, which the settings must define. `near` is the one of its own that may be meant. */
  readonly peers?: readonly {
    readonly agent: string;
    readonly site: Position & { readonly path: string };
    readonly near?: string | undefined;
  }[];
  /** Set when the document is accepted from the operator, never by a compiler. `allow` then does not limit it. */
  readonly trusted?: true;
  /** What a run may be asked to do. It names one in its `Launch`. */
  readonly jobs?: readonly PlanJob[];
  /** Tools whose servers are found by a `tool_lookup`, for checks that are made without the document. */
  readonly toolNames?: readonly ToolName[];
  /** They fire only while the plan is a registered workflow's current revision. */
  readonly triggers?: readonly Trigger[];
  /** Its schemas take a long number's text for a number. Plans of version 0.1 lack this, and theirs do not. */
  readonly longNumbers?: true;
  /** An expression reads `run`, so the run's `Launch` must hold it. */
  readonly readsRun?: true;
  readonly keys?: RunKeys;
  readonly budget?: Budget & { readonly site: Position & { readonly path: string } };
  /** It is one call through a toolset, so a server that keeps state is reached over its caller's connection. */
  readonly callerConnections?: true;
  /** The step whose MCP server's whole reply is recorded beside its value, for a toolset to pass on. */
  readonly relayedStep?: string;
  readonly root: Block;
}

/** Texts with `${{ }}`, which are evaluated for the input before a run is created. The engine never reads them. */
export interface RunKeys {
  readonly labels: readonly (readonly [name: string, value: string])[];
  readonly idempotencyKey?: string;
  /** With a null key, all of the workflow's runs share one queue. */
  readonly concurrency?: { readonly key: string | null; readonly limit: number };
  readonly isChat?: true;
}

/** The most that a run and all the runs beneath it may spend on models. */
export interface Budget {
  readonly cost?: number | undefined;
  readonly tokens?: number | undefined;
}

export interface PlanJob {
  readonly id: string;
  readonly name?: string;
  readonly description?: string;
  /** Why it cannot be run. */
  readonly fault?: string;
}

export interface ToolName {
  readonly name: string;
  readonly site: Position & { readonly path: string };
  /** Where a step calls it: the names of the arguments that the step gives. */
  readonly call?: { readonly step: string; readonly given: readonly string[] };
}

/** What a run is started with, beside its input. It is in the journal, so a change of settings cannot change a replay. */
export type Launch = { readonly job: string | null; readonly judge: 'human' | 'model'; readonly run?: RunFacts };

/** What `run` stands for in an expression. */
export type RunFacts = {
  readonly id: string;
  readonly workflow_id: string;
  readonly started_by: string;
  /** The context of the A2A task that the run was started for. */
  readonly context_id: string | null;
};

export interface ToolOffer {
  /** A null tool stands for all that the server has. */
  readonly target:
    | { readonly kind: 'tool'; readonly server: string; readonly tool: string | null }
    | Extract<CallTarget, { kind: 'service' }>;
  readonly sites: Omit<NonNullable<CallBlock['sites']>, 'arguments'>;
}

/** Text with environment variables, which are filled in by the worker that connects. */
export type Template = readonly (string | { readonly env: string })[];

export type InlineServer = { readonly name: string; readonly position: Position } & (
  | {
      readonly kind: 'http';
      readonly url: Template;
      readonly headers: readonly (readonly [name: string, value: Template])[];
    }
  | {
      readonly kind: 'stdio';
      readonly command: Template;
      readonly args: readonly Template[];
      readonly env: readonly (readonly [name: string, value: Template])[];
    }
);

export interface InputDeclaration {
  readonly name: string;
  readonly type?: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  readonly required: boolean;
  readonly default?: Json;
  readonly description?: string;
}

export interface CronTrigger {
  readonly kind: 'cron';
  readonly cron: string;
  readonly timezone: string;
  readonly input: JsonObject;
  readonly job: string | null;
  readonly overlap: 'skip' | 'wait' | 'allow';
  readonly catchUp: 'latest' | 'none' | 'all';
}

export interface WebhookTrigger {
  readonly kind: 'webhook';
  /** The name of the environment variable that holds the secret. */
  readonly variable: string;
  /** Its `if`, an expression. Without one, it takes every delivery. */
  readonly condition?: string;
  /** The run's input, with `${{ }}` in its texts. Without one, that is the body. */
  readonly input?: Json;
  /** It sends this event, with the input as its data, and starts no run. Both may hold `${{ }}`. */
  readonly event?: { readonly name: string; readonly key?: Json };
  readonly job: string | null;
}

export type Trigger = CronTrigger | WebhookTrigger;
