import { fencedBlocks } from '@belay/engine';
import type { ToolDescription } from '@belay/runtime';
import { asText, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { jsonSchemaOf, textArgument } from '../tools/built-in-schemas.ts';

interface Definition {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodType<Readonly<Record<string, string>>>;
  /** The fields of its result, other than `model`. */
  readonly fields: readonly string[];
  ask(input: Readonly<Record<string, string>>): { instructions: string; prompt: string | undefined };
  read(text: string, input: Readonly<Record<string, string>>): JsonObject;
}

/** A whole reference keeps its type, so another step's result may arrive here as an object. */
const material = z.preprocess(
  (value: JsonObject[string] | undefined) => (value === undefined || value === null ? undefined : asText(value)),
  textArgument.regex(/\S/, 'is empty'),
);

const DEFINITIONS: readonly Definition[] = [
  {
    name: 'think',
    description: 'Has the default model reason about a question or a task.',
    input: z.object({ prompt: material }),
    fields: ['reasoning'],
    ask: ({ prompt }) => ({ instructions: 'Reason carefully about the request, and give your conclusion.', prompt }),
    read: (reasoning) => ({ reasoning }),
  },
  {
    name: 'code',
    description: 'Has the default model write code to a specification.',
    input: z.object({ spec: material, language: textArgument.default('python') }),
    fields: ['code', 'language'],
    ask: ({ spec, language }) => ({
      instructions: `Write ${language} code that meets the specification. Answer with the code alone, as one complete file.`,
      prompt: spec,
    }),
    read: (text, { language = '' }) => ({ code: codeIn(text), language }),
  },
  {
    name: 'review',
    description: 'Has the default model review code.',
    input: z.object({ code: material }),
    fields: ['feedback'],
    ask: ({ code }) => ({
      instructions:
        'Review this code. Report faults and risks first, then improvements, and say how to make each change.',
      prompt: code,
    }),
    read: (feedback) => ({ feedback }),
  },
];

export type AgentTool = Definition & { describe(): ToolDescription };

export const AGENT_TOOLS = DEFINITIONS.map((tool): AgentTool => ({ ...tool, describe: () => describe(tool) }));

function describe({ name, description, input, fields }: Definition): ToolDescription {
  const output = z.object(Object.fromEntries([...fields, 'model'].map((field) => [field, z.string()])));
  return {
    name,
    description,
    inputSchema: jsonSchemaOf(input, 'input'),
    outputSchema: jsonSchemaOf(output, 'output'),
    annotations: { readOnlyHint: true },
  };
}

/** Models fence their code whatever they are told, and may add a shorter block that shows how to run it. */
function codeIn(text: string): string {
  return fencedBlocks(text).toSorted((a, b) => b.length - a.length)[0] ?? text;
}
