import type { Model } from '@belay/runtime';
import type { LanguageModel } from 'ai';

/** Loads only the SDK of the provider in use. */
export async function languageModel(
  { provider, id }: Model,
  fetch: typeof globalThis.fetch,
): Promise<Exclude<LanguageModel, string>> {
  const options = { baseURL: provider.baseUrl, apiKey: provider.apiKey ?? 'none', fetch };
  switch (provider.type) {
    case 'openai': {
      const openai = (await import('@ai-sdk/openai')).createOpenAI(options);
      return provider.usesResponses ? openai.responses(id) : openai.chat(id);
    }
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(options)(id);
    case 'google':
      // The id goes into the URL's path, and a submitted workflow may choose it.
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(
        encodeURIComponent(id.toWellFormed().replace(/^models\//, '')),
      );
    case 'openai-compatible':
    case 'zai': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...options, name: 'openaiCompatible', includeUsage: true })(id);
    }
  }
}
