import { isJsonList, isJsonObject, type Json, type JsonObject, jsonEquals, parseJson } from '@belay/workflow-model';
import { valueOfText } from '../results/call-result.ts';

/**
 * The value of an MCP tool result. If there is structured content, the text is ignored, since the protocol makes it a
 * copy. Blocks other than text are kept, as the server sent them, under `content`.
 */
export function valueOfResult(result: JsonObject): Json {
  const { structuredContent: data = null } = result;
  const blocks = blocksOf(result);
  const content = blocks.filter((block) => textOfBlock(block) === undefined);
  if (content.length > 0) {
    if (isJsonObject(data) && !Object.hasOwn(data, 'content')) return { content, ...data };
    // Some servers repeat the very same blocks in their structured content.
    if (isJsonObject(data) && jsonEquals(data.content, blocks)) return data;
    return { text: textOfResult(result), content, ...(data !== null && { data }) };
  }
  if (data !== null || blocks.length === 0) return data;
  if (blocks.length === 1) return valueOfText(textOfResult(result));
  // A tool that returns a list often sends a block for each item.
  const values = blocks.map((block) => parseJson(textOfBlock(block) ?? ''));
  return values.every((value) => value !== undefined) ? values : valueOfText(textOfResult(result));
}

export function textOfResult(result: JsonObject): string {
  return blocksOf(result)
    .flatMap((block) => textOfBlock(block) ?? [])
    .join('\n');
}

function blocksOf({ content = null }: JsonObject): readonly Json[] {
  if (isJsonList(content)) return content;
  return content === null ? [] : [content];
}

function textOfBlock(block: Json): string | undefined {
  if (typeof block === 'string') return block;
  return isJsonObject(block) && block.type === 'text' && typeof block.text === 'string' ? block.text : undefined;
}
