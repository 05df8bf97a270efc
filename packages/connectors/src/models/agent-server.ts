import type { CallOutcome } from '@belay/engine';
import { AGENT, type CallRequest, type Model } from '@belay/runtime';
import { limitResult } from '../results/result-limit.ts';
import { describeBadArguments } from '../tools/built-in-schemas.ts';
import { builtInServer } from '../tools/built-in-server.ts';
import type { ToolServer } from '../tools/tool-server.ts';
import { AGENT_TOOLS, type AgentTool } from './agent-tools.ts';
import { chooseModel, nameOf } from './choose-model.ts';
import type { ModelContext } from './model-context.ts';
import { askModel, cutShort } from './wire/ask-model.ts';

export function createAgentServer(context: ModelContext): ToolServer {
  return builtInServer(AGENT, AGENT_TOOLS, (tool) => {
    const model = chooseModel(context.settings, null);
    if ('kind' in model) return model;
    return { kind: 'prepared', policy: { repeatable: true }, send: (request) => send(tool, model, request, context) };
  });
}

async function send(tool: AgentTool, model: Model, request: CallRequest, context: ModelContext): Promise<CallOutcome> {
  const input = tool.input.safeParse(request.arguments);
  if (!input.success)
    return { kind: 'error', code: 'tool_error', message: describeBadArguments(tool.name, input.error) };
  const source = `The tool "${AGENT}.${tool.name}"`;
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
