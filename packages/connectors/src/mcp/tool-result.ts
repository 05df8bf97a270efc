import type { CallOutcome } from '@belay/engine';
import {
  canonicalJson,
  isJsonList,
  isJsonObject,
  type Json,
  type JsonObject,
  jsonEquals,
  parseJson,
  weigh,
} from '@belay/workflow-model';
import { errorOutcome, limitResult, valueOfText } from '../results/call-result.ts';

export function outcomeOfResult(
  result: JsonObject,
  source: string,
  resultBytes: number,
  wantsWhole = false,
): CallOutcome {
  const outcome = readResult(result, source, resultBytes);
  return wantsWhole && (outcome.kind === 'result' || outcome.kind === 'error')
    ? { ...outcome, whole: { result } }
    : outcome;
}

function readResult(result: JsonObject, source: string, resultBytes: number): CallOutcome {
  if (typeof result.resultType === 'string' && result.resultType !== 'complete') {
    return { kind: 'interrupted', message: `${source} answered with a "${result.resultType}" instead of a result.` };
  }
  if (result.isError !== true) {
    const outcome = limitResult(valueOfResult(result), source, resultBytes);
    const remark = outcome.kind === 'result' && remarkOf(result);
    return remark ? { ...outcome, remark } : outcome;
  }
  const details = limitResult(result.structuredContent ?? null, source, resultBytes);
  const structured = details.kind === 'result' && details.value !== null ? JSON.stringify(details.value) : '';
  return errorOutcome('tool_error', textOfResult(result) || structured || `${source} failed, and gave no reason.`);
}

/**
 * The value of an MCP tool result. If there is structured content, that is the value, and `remarkOf` has the text.
 * Blocks other than text are kept, as the server sent them, under `content`.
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

/**
 * The text that says something which the structured content does not. Servers copy the whole of it, or the value inside
 * a wrapper such as `{result}`, or a list with one block for each item.
 */
export function remarkOf(result: JsonObject): string {
  const { structuredContent: data = null } = result;
  if (data === null) return '';
  const texts = blocksOf(result)
    .map(textOfBlock)
    .filter((text) => text !== undefined);
  const joined = texts.join('\n');
  // A value that nests too deeply to compare is refused later, as too deep to store.
  if (joined === '' || !Number.isFinite(weigh(data)) || joined === JSON.stringify(data)) return '';
  const parts = [data, ...(isJsonObject(data) ? Object.values(data) : [])];
  if (parts.includes(joined)) return '';
  const whole = parseJson(joined);
  if (parts.some((part) => jsonEquals(part, whole))) return '';
  const copies = new Set(parts.flatMap((part) => [part, ...itemsOf(part)]).flatMap(formsOf));
  const isCopy = (text: string) => {
    const value = parseJson(text);
    return (
      copies.has(text.trim()) ||
      (value !== undefined && Number.isFinite(weigh(value)) && copies.has(canonicalJson(value)))
    );
  };
  return texts.filter((text) => text.trim() !== '' && !isCopy(text)).join('\n');
}

/** Some servers flatten a list of lists into one block for each innermost item. */
function itemsOf(value: Json): Json[] {
  return isJsonList(value) ? value.flatMap((item) => [item, ...itemsOf(item)]) : [];
}

/** The texts that a server may write for a value. Python writes `True` and `False`. */
function formsOf(value: Json): string[] {
  if (typeof value === 'boolean') return [String(value), value ? 'True' : 'False'];
  return [canonicalJson(value), textOfBlock(value)?.trim() ?? ''];
}

function textOfResult(result: JsonObject): string {
  return blocksOf(result)
    .flatMap((block) => textOfBlock(block) ?? [])
    .join('\n');
}

function blocksOf({ content = null }: JsonObject): readonly Json[] {
  if (isJsonList(content)) return content.filter((block) => block !== null);
  return content === null ? [] : [content];
}

function textOfBlock(block: Json): string | undefined {
  if (typeof block === 'string') return block;
  if (!isJsonObject(block) || block.type !== 'text') return undefined;
  // Some servers leave out text that is empty.
  const text = block.text ?? '';
  return typeof text === 'string' ? text : undefined;
}
