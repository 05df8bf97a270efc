import type { CallOutcome } from '@belay/engine';
import type { Model, PreparedCall } from '@belay/runtime';
import { isJsonList, type JsonObject, type TurnRequest, type TurnResult } from '@belay/workflow-model';
import { limitResult } from '../../results/result-limit.ts';
import { chooseModel, nameOf } from '../choose-model.ts';
import type { ModelContext } from '../model-context.ts';
import { askModel, cutShort } from '../wire/ask-model.ts';
import type { Conversation, Reply } from '../wire/conversation.ts';
import { earlierTurns } from './history.ts';
import { readToolCall } from './read-tool-call.ts';
import { askForJson, readStructuredAnswer } from './structured-answer.ts';
import { type OfferedTool, openToolbox, type ToolSources } from './toolbox.ts';

export interface TurnLimits {
  /** For an agent with no `max_turns` of its own. */
  readonly agentTurns: number;
  /** The most of one tool's result that a model is shown. */
  readonly toolResultBytes: number;
}

interface Turn {
  readonly request: TurnRequest;
  readonly model: Model;
  readonly toolbox: ReadonlyMap<string, OfferedTool>;
  readonly limits: TurnLimits;
}

/** For a server that reports no usage, so that `max_tokens` still binds. */
const CHARACTERS_PER_TOKEN = 4;

export function prepareTurn(context: ModelContext, limits: TurnLimits, sources: ToolSources): PreparedCall {
  return {
    kind: 'prepared',
    policy: { repeatable: true },
    async send(call): Promise<CallOutcome> {
      const request = call.arguments;
      if (!isTurnRequest(request)) {
        const message = 'A model turn got arguments that are no turn. That is a fault in Belay: please report it.';
        return { kind: 'refused', code: 'internal_error', message };
      }
      const model = chooseModel(context.settings, request.model);
      if ('kind' in model) return model;
      const source = `The model "${nameOf(model)}"`;
      return context.deadlines.run(source, call, async (signal) => {
        const toolbox = await openToolbox(request.tools, sources, signal);
        if ('kind' in toolbox) return toolbox;
        const turn = { request, model, toolbox, limits };
        const onText = request.stream ? call.onText : undefined;
        const reply = await askModel(context, model, { ...conversationOf(turn), onText }, signal);
        if (reply.kind !== 'reply') return reply;
        return { ...limitResult(resultOf(turn, reply), source, context.resultBytes), usage: reply.usage };
      });
    },
  };
}

/** Only the compiler writes these arguments, so a glance is enough. */
function isTurnRequest(args: JsonObject): args is TurnRequest {
  return typeof args.prompt === 'string' && isJsonList(args.tools) && isJsonList(args.history);
}

function conversationOf({ request, model, toolbox, limits }: Turn): Conversation {
  const { instructions, prompt, history, output_schema: schema } = request;
  // A provider's JSON mode can keep a model from calling tools, and Anthropic's closes every object of the schema.
  const suitsJsonMode = schema?.type === 'object' && toolbox.size === 0 && model.provider.type !== 'anthropic';
  return {
    instructions: [instructions, schema && askForJson(schema)].filter(Boolean).join('\n\n') || undefined,
    prompt,
    earlier: earlierTurns(history, limits.toolResultBytes),
    tools: [...toolbox.values()],
    jsonSchema: suitsJsonMode ? schema : undefined,
    maxTokens: request.max_tokens === null ? undefined : Math.max(1, tokensLeft(request)),
  };
}

function tokensLeft({ max_tokens: most, history }: TurnRequest): number {
  return history.reduce((left, { turn }) => left - turn.output_tokens, most ?? Number.POSITIVE_INFINITY);
}

function resultOf(turn: Turn, reply: Reply): TurnResult {
  const { text, toolCalls, messages, usage } = reply;
  const written = text.length + (toolCalls.length === 0 ? 0 : JSON.stringify(toolCalls).length);
  const result: TurnResult = {
    model: nameOf(turn.model),
    text,
    answer: null,
    tool_calls: toolCalls.map((call) => readToolCall(call, turn.toolbox)),
    failure: null,
    output_tokens: usage.output_tokens || Math.ceil(written / CHARACTERS_PER_TOKEN),
    messages,
  };
  const failure = capReached(turn, result, reply.cutBy);
  if (failure !== null || toolCalls.length > 0) return { ...result, failure };
  const schema = turn.request.output_schema;
  const answer = schema === null ? { value: text } : readStructuredAnswer(text, schema);
  if ('value' in answer) return { ...result, answer: answer.value };
  return { ...result, failure: { code: 'invalid_output', message: `The model's answer ${answer.problem}` } };
}

function capReached(
  { request, model, limits }: Turn,
  result: TurnResult,
  cutBy: Reply['cutBy'],
): TurnResult['failure'] {
  const goesOn = result.tool_calls.some((call) => call.transfer_to === null);
  const left = tokensLeft(request) - result.output_tokens;
  if (cutBy === 'caller' || left < 0 || (left === 0 && goesOn)) {
    const message = `The agent used up its max_tokens of ${request.max_tokens} before it had finished. Raise it, or ask for less.`;
    return { code: 'max_tokens', message };
  }
  if (cutBy === 'provider') return cutShort(model);
  const most = request.max_turns ?? limits.agentTurns;
  if (!goesOn || request.history.length + 1 < most) return null;
  const remedy =
    request.max_turns === null ? 'Give it a higher max_turns, or raise limits.agent_turns.' : 'Raise its max_turns.';
  return {
    code: 'max_turns',
    message: `The agent still wanted tools after ${most} ${most === 1 ? 'turn' : 'turns'}. ${remedy}`,
  };
}
