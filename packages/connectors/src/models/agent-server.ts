import { type CallOutcome, fencedBlocks } from '@belay/engine';
import { AGENT, type CallRequest, type Model, type ToolDescription } from '@belay/runtime';
import { asText, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { limitResult } from '../results/call-result.ts';
import { builtInServer, describeBadArguments, jsonSchemaOf, textArgument } from '../tools/built-in-server.ts';
import type { ToolServer } from '../tools/tool-server.ts';
import { chooseModels, nameOf } from './choose-model.ts';
import { attemptModel } from './failover.ts';
import { takeMediaFromText } from './media.ts';
import type { ModelContext } from './model-context.ts';
import { cutShort } from './wire/ask-model.ts';

interface Definition {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodType<Readonly<Record<string, string>>>;
  /** The fields of its result, other than `model`. */
  readonly fields: readonly string[];
  ask(input: Readonly<Record<string, string>>): { instructions: string; prompt: string | undefined };
  read(text: string, input: Readonly<Record<string, string>>): JsonObject;
}

/**
 * An argument that is only a reference keeps the type of its value, so another step's result may arrive here as an
 * object.
 */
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

const AGENT_TOOLS = DEFINITIONS.map((tool): AgentTool => ({ ...tool, describe: () => describe(tool) }));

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

/**
 * The code in a model's reply. Models put code in Markdown fences even when told not to, and may add a shorter block
 * that shows how to run it.
 */
function codeIn(text: string): string {
  return fencedBlocks(text).toSorted((a, b) => b.length - a.length)[0] ?? text;
}

export function createAgentServer(context: ModelContext): ToolServer {
  return builtInServer(AGENT, AGENT_TOOLS, (tool) => {
    const models = chooseModels(context.settings, null);
    if ('kind' in models) return models;
    return { kind: 'prepared', policy: { repeatable: true }, send: (request) => send(tool, models, request, context) };
  });
}

async function send(
  tool: AgentTool,
  models: [Model, ...Model[]],
  request: CallRequest,
  context: ModelContext,
): Promise<CallOutcome> {
  const input = tool.input.safeParse(request.arguments);
  if (!input.success)
    return { kind: 'error', code: 'tool_error', message: describeBadArguments(tool.name, input.error) };
  const source = `The tool "${AGENT}.${tool.name}"`;
  const { instructions, prompt = '' } = tool.ask(input.data);
  const said = takeMediaFromText(prompt);
  return attemptModel(context, { models, source }, request, async ({ model, ask }) => {
    const reply = await ask({ instructions, prompt: said.text, images: said.images, onText: request.onText });
    if (reply.kind !== 'reply') return reply;
    const { text, usage } = reply;
    if (reply.cutBy !== null) return { kind: 'refused', ...cutShort(model), usage };
    return {
      ...limitResult({ ...tool.read(text, input.data), model: nameOf(model) }, source, context.resultBytes),
      usage,
    };
  });
}
