import type { JsonObject } from '../values/json.ts';

export interface CatalogTool {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  readonly annotations?: JsonObject;
  readonly icons?: readonly JsonObject[];
  readonly _meta?: JsonObject;
  /** The arguments that Belay fills in, which a workflow need not give. */
  readonly suppliedArguments?: readonly string[];
  /** What the settings and its annotations say. Absent if that is not known. */
  readonly isRepeatable?: boolean | undefined;
}

/** An operation of an OpenAPI document that cannot be called. The message names it, and says why. */
export interface LeftOutTool {
  readonly name: string;
  readonly message: string;
}

export type CatalogServer = ToolListing<CatalogTool>;

export type ToolListing<Tool> =
  | { readonly status: 'up'; readonly tools: readonly Tool[]; readonly leftOut?: readonly LeftOutTool[] }
  | { readonly status: 'down'; readonly message: string }
  /** The server is configured, but its tools have not been listed. */
  | { readonly status: 'unchecked' };

/** Every server that a workflow may use, by name. */
export type ToolCatalog = ReadonlyMap<string, CatalogServer>;
