import { type Json, type JsonObject, parseJson, schemaProblems } from '@belay/workflow-model';
import { fencedBlocks } from './code-fences.ts';
import { excerpt } from './excerpt.ts';

const LONGEST_QUOTE = 200;

export function askForJson(schema: JsonObject): string {
  return `Give your final answer as JSON alone, with no other text. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
}

export function readStructuredAnswer(text: string, schema: JsonObject): { value: Json } | { problem: string } {
  // Local reasoning models put their thoughts before the answer, drafts included.
  const answer = text.trimStart().startsWith('<think>') ? (text.split('</think>').at(-1) ?? text) : text;
  const oneLine = /^```(?:json)?(.*)```$/is.exec(answer.trim())?.[1] ?? '';
  const value = [answer, ...fencedBlocks(answer), oneLine].map(parseJson).findLast((found) => found !== undefined);
  if (value === undefined) {
    if (schema.type === 'string' && schemaProblems(schema, answer.trim(), 'answer').length === 0)
      return { value: answer.trim() };
    return {
      problem: `is not JSON, which its output schema asks for. It begins: ${JSON.stringify(excerpt(answer, LONGEST_QUOTE))}`,
    };
  }
  const problems = schemaProblems(schema, value, 'answer');
  return problems.length === 0 ? { value } : { problem: `does not fit its output schema: ${problems.join('; ')}.` };
}
