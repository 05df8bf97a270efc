import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';

/**
 * Marks where Anthropic may cache a request, with the four marks that it allows: after the tools, after the instructions,
 * at the end, and where the request before this one ended. Anthropic looks only 20 blocks back from a mark, so without that
 * last one a turn with many tool calls would miss the cache.
 */
export function withCacheMarks(body: JsonObject): JsonObject {
  const { tools, system } = body;
  const messages = isJsonList(body.messages) ? body.messages.filter(isJsonObject) : [];
  const ends = messages.filter(({ role }) => role === 'user').slice(-2);
  return {
    ...body,
    ...(tools && { tools: markLast(tools) }),
    ...(system && { system: markLast(system) }),
    messages: messages.map((message) =>
      ends.includes(message) ? { ...message, content: markLast(message.content ?? null) } : message,
    ),
  };
}

function markLast(blocks: Json): Json {
  if (!isJsonList(blocks)) return blocks;
  const last = blocks.at(-1);
  return isJsonObject(last) ? [...blocks.slice(0, -1), { ...last, cache_control: { type: 'ephemeral' } }] : blocks;
}
