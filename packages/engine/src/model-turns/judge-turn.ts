import {
  asText,
  isJsonList,
  isJsonObject,
  type Json,
  type JsonObject,
  schemaFault,
  schemaProblems,
  type ToolCall,
  type TurnRequest,
  type TurnResult,
} from '@belay/workflow-model';
import { excerpt, readStructuredAnswer } from './model-text.ts';
import type { OfferedTool } from './offered-tools.ts';

/** What a model said in one turn, or what a test case says for it. */
export interface ModelReply {
  readonly model: string;
  readonly text: string;
  readonly toolCalls: readonly Pick<ToolCall, 'id' | 'name' | 'arguments'>[];
  /** Zero if they were not counted. */
  readonly outputTokens: number;
  /**
   * Why the reply was cut short, if it was: `caller` for the request's own limit on tokens, or the failure to report if
   * the provider cut it.
   */
  readonly cut: 'caller' | TurnResult['failure'];
  readonly messages: readonly Json[];
}

/** Estimates the tokens when a server reports no usage, so that `max_tokens` still applies. */
const CHARACTERS_PER_TOKEN = 4;

/** Only the compiler writes these arguments, so a shallow check is enough. */
export function isTurnRequest(args: JsonObject): args is TurnRequest {
  return typeof args.prompt === 'string' && isJsonList(args.tools) && isJsonList(args.history);
}

export function tokensLeft({ max_tokens: most, history }: TurnRequest): number {
  return history.reduce((left, { turn }) => left - turn.output_tokens, most ?? Number.POSITIVE_INFINITY);
}

/**
 * Turns a model's reply into the turn's result: its answer, its checked tool calls, or a failure. `agentTurns` is the
 * limit for an agent with no `max_turns` of its own.
 */
export function judgeTurn(
  request: TurnRequest,
  reply: ModelReply,
  toolbox: ReadonlyMap<string, OfferedTool>,
  agentTurns: number,
): TurnResult {
  const { model, text, toolCalls, messages } = reply;
  const written = text.length + (toolCalls.length === 0 ? 0 : JSON.stringify(toolCalls).length);
  const result: TurnResult = {
    model,
    text,
    answer: null,
    tool_calls: toolCalls.map((call) => readToolCall(call, toolbox)),
    failure: null,
    output_tokens: reply.outputTokens || Math.ceil(written / CHARACTERS_PER_TOKEN),
    messages,
  };
  const failure = capReached(request, result, reply.cut, agentTurns);
  if (failure !== null || toolCalls.length > 0) return { ...result, failure };
  const schema = request.output_schema;
  const answer = schema === null ? { value: text } : readStructuredAnswer(text, schema);
  if ('value' in answer) return { ...result, answer: answer.value };
  const invalid = { ...result, failure: { code: 'invalid_output', message: `The model's answer ${answer.problem}` } };
  if (!mayCorrect(request, result, agentTurns)) return invalid;
  const problem = excerpt(answer.problem, LONGEST_PROBLEM);
  return { ...invalid, correction: `Your answer ${problem}\nAnswer again, with JSON alone that fits the schema.` };
}

const MOST_CORRECTIONS = 2;
const LONGEST_PROBLEM = 2000;

/** A correction is a turn like any other, so the agent's caps must leave room for it. */
function mayCorrect(request: TurnRequest, result: TurnResult, agentTurns: number): boolean {
  const { history, max_turns: most } = request;
  const made = history.filter(({ turn }) => turn.correction !== undefined).length;
  return (
    made < MOST_CORRECTIONS && history.length + 1 < (most ?? agentTurns) && tokensLeft(request) > result.output_tokens
  );
}

function capReached(
  request: TurnRequest,
  result: TurnResult,
  cut: ModelReply['cut'],
  agentTurns: number,
): TurnResult['failure'] {
  const goesOn = result.tool_calls.some((call) => call.transfer_to === null);
  const left = tokensLeft(request) - result.output_tokens;
  if (cut === 'caller' || left < 0 || (left === 0 && goesOn)) {
    const message = `The agent used up its max_tokens of ${request.max_tokens} before it had finished. Raise it, or ask for less.`;
    return { code: 'max_tokens', message };
  }
  if (cut !== null) return cut;
  const most = request.max_turns ?? agentTurns;
  if (!goesOn || request.history.length + 1 < most) return null;
  const remedy =
    request.max_turns === null ? 'Give it a higher max_turns, or raise limits.agent_turns.' : 'Raise its max_turns.';
  return {
    code: 'max_turns',
    message: `The agent still wanted tools after ${most} ${most === 1 ? 'turn' : 'turns'}. ${remedy}`,
  };
}

const LONGEST_QUOTE = 200;

function readToolCall(
  call: Pick<ToolCall, 'id' | 'name' | 'arguments'>,
  toolbox: ReadonlyMap<string, OfferedTool>,
): ToolCall {
  const base = { ...call, choice: null, transfer_to: null, problem: null };
  const tool = toolbox.get(call.name);
  if (tool === undefined) {
    const known = toolbox.size === 0 ? 'You have no tools.' : `The tools are: ${[...toolbox.keys()].join(', ')}.`;
    return { ...base, problem: `There is no tool "${call.name}". ${known}` };
  }
  if (tool.transferTo !== null) return { ...base, transfer_to: tool.transferTo };
  // Some models write null for no arguments.
  const args = call.arguments ?? {};
  const problem = argumentProblem(args, tool);
  if (problem !== undefined) return { ...base, problem: `The tool "${call.name}" was not called: ${problem}.` };
  return { ...base, arguments: args, choice: tool.choice, ...(tool.route !== undefined && { route: tool.route }) };
}

function argumentProblem(args: Json, { schema }: OfferedTool): string | undefined {
  if (!isJsonObject(args))
    return `its arguments must be one JSON object, and were ${excerpt(asText(args), LONGEST_QUOTE)}`;
  // If Belay cannot use the schema, as with a pattern that has a lookahead, the check is left to the server.
  if (schemaFault(schema) !== undefined) return undefined;
  return schemaProblems(schema, args, 'arguments').join('; ') || undefined;
}
