import { type CallOutcome, fencedBlocks } from '@belay/engine';
import type { CallRequest, Model, ToolDescription } from '@belay/runtime';
import { asText, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { limitResult } from '../results/result-limit.ts';
import { describeBadArguments, jsonSchemaOf, textArgument } from '../tools/built-in-schemas.ts';
import type { ToolServer } from '../tools/tool-server.ts';
import { unknownTool } from '../tools/unknown-names.ts';
import { chooseModel, nameOf } from './choose-model.ts';
import type { ModelContext } from './model-context.ts';
import { askModel, cutShort } from './wire/ask-model.ts';

export const AGENT = 'agent';

interface AgentTool {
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

const TOOLS = new Map<string, AgentTool>(
  Object.entries({
    think: {
      description: 'Has the default model reason about a question or a task.',
      input: z.object({ prompt: material }),
      fields: ['reasoning'],
      ask: ({ prompt }) => ({ instructions: 'Reason carefully about the request, and give your conclusion.', prompt }),
      read: (reasoning) => ({ reasoning }),
    },
    code: {
      description: 'Has the default model write code to a specification.',
      input: z.object({ spec: material, language: textArgument.default('python') }),
      fields: ['code', 'language'],
      ask: ({ spec, language }) => ({
        instructions: `Write ${language} code that meets the specification. Answer with the code alone, as one complete file.`,
        prompt: spec,
      }),
      read: (text, { language = '' }) => ({ code: codeIn(text), language }),
    },
    review: {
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
  } satisfies Record<string, AgentTool>),
);

export function createAgentServer(context: ModelContext): ToolServer {
  return {
    admits: () => true,
    async prepare(name) {
      const tool = TOOLS.get(name);
      if (!tool) return unknownTool(AGENT, name, [...TOOLS.keys()]);
      const model = chooseModel(context.settings, null);
      if ('kind' in model) return model;
      return {
        kind: 'prepared',
        policy: { repeatable: true },
        send: (request) => send(name, tool, model, request, context),
      };
    },
    listTools: async () => ({ status: 'up', tools: describeAll() }),
    offer: async () => ({ kind: 'offer', tools: describeAll() }),
    close: async () => {},
  };
}

function describeAll(): ToolDescription[] {
  return [...TOOLS].map(([name, { description, input, fields }]) => {
    const output = z.object(Object.fromEntries([...fields, 'model'].map((field) => [field, z.string()])));
    return {
      name,
      description,
      inputSchema: jsonSchemaOf(input, 'input'),
      outputSchema: jsonSchemaOf(output, 'output'),
      annotations: { readOnlyHint: true },
    };
  });
}

async function send(
  name: string,
  tool: AgentTool,
  model: Model,
  request: CallRequest,
  context: ModelContext,
): Promise<CallOutcome> {
  const input = tool.input.safeParse(request.arguments);
  if (!input.success) return { kind: 'error', code: 'tool_error', message: describeBadArguments(name, input.error) };
  const source = `The tool "${AGENT}.${name}"`;
  const { instructions, prompt = '' } = tool.ask(input.data);
  const reply = await context.deadlines.run(source, request, (signal) =>
    askModel(context, model, { instructions, prompt, onText: request.onText }, signal),
  );
  if (reply.kind !== 'reply') return reply;
  const { text, usage } = reply;
  if (reply.cutBy !== null) return { kind: 'refused', ...cutShort(model), usage };
  return {
    ...limitResult({ ...tool.read(text, input.data), model: nameOf(model) }, source, context.resultBytes),
    usage,
  };
}

/** Models fence their code whatever they are told, and may add a shorter block that shows how to run it. */
function codeIn(text: string): string {
  return fencedBlocks(text).toSorted((a, b) => b.length - a.length)[0] ?? text;
}
