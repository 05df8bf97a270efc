import { askForJson, type CallOutcome, isTurnRequest, judgeTurn, type OfferedTool, tokensLeft } from '@belay/engine';
import type { Model, PreparedCall } from '@belay/runtime';
import { type Json, jsonEquals, type ToolOutcome, type TurnRequest, type TurnResult } from '@belay/workflow-model';
import { limitResult } from '../../results/call-result.ts';
import { chooseModels, nameOf } from '../choose-model.ts';
import { attemptModel } from '../failover.ts';
import { takeMedia, takeMediaFromText } from '../media.ts';
import type { ModelContext } from '../model-context.ts';
import { cutShort } from '../wire/ask-model.ts';
import type { Conversation, Reply } from '../wire/conversation.ts';
import { refuseOptions } from '../wire/provider-options.ts';
import { openToolbox, type ToolSources } from './toolbox.ts';

export interface TurnLimits {
  /** For an agent with no `max_turns` of its own. */
  readonly agentTurns: number;
  /** The most of one tool's result that a model is shown. */
  readonly toolResultBytes: number;
}

interface ModelTurn {
  readonly request: TurnRequest;
  readonly model: Model;
  readonly toolbox: ReadonlyMap<string, OfferedTool>;
  readonly limits: TurnLimits;
}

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
      const models = chooseModels(context.settings, request.model);
      if ('kind' in models) return models;
      const refusal = refuseOptions(context.settings, request.sampling, sources.caller.plan.trusted === true);
      if (refusal) return refusal;
      const last = request.history.at(-1)?.turn.model;
      return attemptModel(context, { models, last }, call, async ({ model, source, signal, ask }) => {
        const toolbox = await openToolbox(request.tools, sources, signal);
        if ('kind' in toolbox) return toolbox;
        const turn = { request, model, toolbox, limits };
        const onText = request.stream ? call.onText : undefined;
        const reply = await ask({ ...conversationOf(turn), onText });
        if (reply.kind !== 'reply') return reply;
        return { ...limitResult(resultOf(turn, reply), source, context.resultBytes), usage: reply.usage };
      });
    },
  };
}

function conversationOf({ request, toolbox, limits }: ModelTurn): Conversation {
  const { instructions, past = [], prompt, history, output_schema: schema } = request;
  return {
    instructions: [instructions, schema && askForJson(schema)].filter(Boolean).join('\n\n') || undefined,
    past: past.map((said) => ({
      ...promptOf(said.prompt),
      earlier: earlierTurns(said.history, limits.toolResultBytes),
    })),
    ...promptOf(prompt),
    earlier: earlierTurns(history, limits.toolResultBytes),
    tools: [...toolbox.values()],
    jsonSchema: schema ?? undefined,
    sampling: request.sampling,
    maxTokens: request.max_tokens === null ? undefined : Math.max(1, tokensLeft(request)),
  };
}

function promptOf(written: string): Pick<Conversation, 'prompt' | 'images'> {
  const { text, images } = takeMediaFromText(written);
  return { prompt: text, images };
}

function resultOf({ request, model, toolbox, limits }: ModelTurn, reply: Reply): TurnResult {
  const { text, toolCalls, messages, usage, cutBy } = reply;
  const cut = cutBy === 'provider' ? cutShort(model) : cutBy;
  const said = { model: nameOf(model), text, toolCalls, messages, outputTokens: usage.output_tokens, cut };
  return judgeTurn(request, said, toolbox, limits.agentTurns);
}

/** Every tool call needs a result, or providers refuse the whole conversation. */
const NOT_MADE: ToolOutcome = { error: 'The call was not made.' };

function earlierTurns(history: TurnRequest['history'], mostBytes: number): NonNullable<Conversation['earlier']> {
  return history.map(({ turn, outcomes }) => ({
    model: turn.model,
    messages: turn.messages,
    results: turn.tool_calls.map(({ id, name, arguments: asked }, index) => {
      const outcome = outcomes[index] ?? NOT_MADE;
      // Most wire formats have no mark for an error, so the text itself says so.
      const { value, images } = takeMedia('error' in outcome ? `Error: ${outcome.error}` : outcome.value);
      const text = noteOfEdit(outcome, asked, mostBytes) + truncate(textOf(value), mostBytes);
      return { id, name, text, images, isError: 'error' in outcome };
    }),
  }));
}

/**
 * Tells the model that an approver changed its call's arguments. Otherwise it would report, say, the amount that it
 * asked for and not the one that was paid.
 */
function noteOfEdit({ edited_arguments: edited }: ToolOutcome, asked: Json, mostBytes: number): string {
  if (edited === undefined || jsonEquals(edited, asked)) return '';
  return `[An approver changed the arguments. The call used these in place of yours: ${truncate(JSON.stringify(edited), mostBytes)}]\n`;
}

function textOf(value: Json): string {
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}

function truncate(text: string, mostBytes: number): string {
  const bytes = Buffer.byteLength(text);
  if (bytes <= mostBytes) return text.toWellFormed();
  // As a stream, the decoder holds back a character that the cut has split.
  const start = new TextDecoder().decode(Buffer.from(text.slice(0, mostBytes)).subarray(0, mostBytes), {
    stream: true,
  });
  return `${start}\n[Truncated: this is the first ${Buffer.byteLength(start)} of ${bytes} bytes. Ask the tool for less to see the rest.]`;
}
