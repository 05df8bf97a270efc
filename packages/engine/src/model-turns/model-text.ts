import { type Json, type JsonObject, parseJson, schemaProblems } from '@belay/workflow-model';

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

/** The contents of each fenced block. A fence that is never closed runs to the end. */
export function fencedBlocks(text: string): string[] {
  const blocks: string[][] = [];
  let fence: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const mark = /^ {0,3}(`{3,}|~{3,})([^`]*)$/.exec(line);
    if (fence === undefined) {
      fence = mark?.[1];
      if (fence !== undefined) blocks.push([]);
    } else if (mark?.[1]?.startsWith(fence) && mark[2]?.trim() === '') fence = undefined;
    else blocks.at(-1)?.push(line);
  }
  return blocks.map((lines) => lines.join('\n'));
}

/**
 * The start of what a model or a provider said. It is never cut inside a word, because masking would not recognise half
 * of a secret.
 */
export function excerpt(text: string, longest: number): string {
  return text.length <= longest ? text : `${text.slice(0, longest).replace(/[\w+/=.%~-]+$/, '')}…`;
}
