/** The `models` of the operator's settings, with variables expanded and the built-in providers filled in. */
export interface ModelSettings {
  readonly default?: string;
  /** The provider that answers `/moderations`. */
  readonly moderation: string;
  readonly aliases: ReadonlyMap<string, string>;
  readonly providers: ReadonlyMap<string, ProviderSettings>;
  /** What `zai` alone means. */
  readonly zaiModel: string;
}

export interface ProviderSettings {
  readonly type: 'openai' | 'anthropic' | 'google' | 'openai-compatible' | 'zai';
  readonly baseUrl: string;
  /** Whether an `openai` provider is spoken to through the Responses API rather than Chat Completions. */
  readonly usesResponses?: boolean;
  readonly apiKey?: string;
  /** The variable to name when the key is missing or refused. A provider without one needs no key. */
  readonly keyVariable?: string;
}
