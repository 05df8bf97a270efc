import type { LanguageModelMiddleware } from 'ai';

/**
 * Some servers give all the calls of a reply one id. `generateText` looks calls up by id, so it would give each of
 * them the first one's arguments, and that call would be made several times.
 */
export const distinctCallIds: LanguageModelMiddleware = {
  async wrapGenerate({ doGenerate }) {
    const result = await doGenerate();
    const taken = new Set<string>();
    const content = result.content.map((part) => {
      if (part.type !== 'tool-call') return part;
      let { toolCallId } = part;
      while (taken.has(toolCallId)) toolCallId += `_${taken.size}`;
      taken.add(toolCallId);
      return { ...part, toolCallId };
    });
    return { ...result, content };
  },
};
