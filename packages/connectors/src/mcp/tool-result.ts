import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { valueOfText } from '../results/text-value.ts';

/** The value of an MCP tool result. Blocks other than text are kept, as the server sent them, under `content`. */
export function valueOfResult(result: JsonObject): Json {
  const { structuredContent = null } = result;
  const content = blocksOf(result).filter((block) => textOfBlock(block) === undefined);
  if (content.length > 0) {
    return isJsonObject(structuredContent)
      ? { content, ...structuredContent }
      : { text: textOfResult(result), content };
  }
  if (structuredContent !== null || blocksOf(result).length === 0) return structuredContent;
  return valueOfText(textOfResult(result));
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
