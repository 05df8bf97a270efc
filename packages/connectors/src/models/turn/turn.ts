import { askForJson, type CallOutcome, isTurnRequest, judgeTurn, type OfferedTool, tokensLeft } from '@belay/engine';
import { infoOf, type Model, type PreparedCall } from '@belay/runtime';
import type { Shortening, TurnRequest, TurnResult } from '@belay/workflow-model';
import type { Failure } from '../../failure.ts';
import { limitResult } from '../../results/call-result.ts';
import { chooseModels, nameOf } from '../choose-model.ts';
import { attemptModel, type ModelAttempt } from '../failover.ts';
import type { ModelContext } from '../model-context.ts';
import { cutShort } from '../wire/ask-model.ts';
import type { Conversation, Reply, Used } from '../wire/conversation.ts';
import { refuseOptions } from '../wire/provider-options.ts';
import { ContextWindow } from './context-window.ts';
import { changes, postponed, type Shortened, shorten } from './shorten.ts';
import { type ShownMessage, shownMessages } from './shown-messages.ts';
import { summarise } from './summarise.ts';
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
  readonly messages: readonly ShownMessage[];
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
      const last = request.context?.model ?? request.history.at(-1)?.turn.model;
      return attemptModel(context, { models, last }, call, async ({ model, source, signal, ask }) => {
        const { contextWindow, images = true } = infoOf(context.settings, model);
        const window = new ContextWindow(nameOf(model), contextWindow, request.context);
        const messages = shownMessages(request, limits.toolResultBytes, images);
        if (request.summarise) return summarise(request, messages, window, ask);
        const toolbox = await openToolbox(request.tools, sources, signal);
        if ('kind' in toolbox) return toolbox;
        const onText = request.stream ? call.onText : undefined;
        const turn = { request, model, toolbox, limits, messages };
        const outcome = await takeTurn(turn, window, (said) => ask({ ...said, onText }));
        if (outcome.kind !== 'result') return outcome;
        return { ...limitResult(outcome.value, source, context.resultBytes), usage: outcome.usage };
      });
    },
  };
}

/** Makes at most one request. A turn that needs a summary first, or overflows, is postponed, and the plan comes back. */
async function takeTurn(turn: ModelTurn, window: ContextWindow, ask: ModelAttempt['ask']): Promise<CallOutcome> {
  const { request, messages } = turn;
  const before = request.context;
  const frame = frameOf(turn);
  const fit = () => shorten(frame, messages, before ?? {}, before && window);
  const putOff = (why: string, context: Shortening): TurnResult =>
    postponed(window.model, why, changes(before ?? {}, { ...context, ...window.toKeep(), model: window.model }));
  const fitted = fit();
  if (fitted.context.summarise_to)
    return { kind: 'result', value: putOff('Older turns are summarised first.', fitted.context) };

  const reply = await ask(fitted.conversation);
  if (before && isOverflow(reply, frame, window)) {
    const sign = reply.kind === 'reply' ? reply.usage.input_tokens + reply.usage.output_tokens : reply.message;
    window.noteRefusal(fitted.size, sign);
    const shorter = fit();
    if (shorter.size < fitted.size || shorter.context.summarise_to) {
      // What is dropped is worked out again with the turn, so that the history shows it once.
      const context = { ...before, summarise_to: shorter.context.summarise_to ?? null };
      const value = putOff(`The conversation was too long for the model "${window.model}".`, context);
      return { kind: 'result', value, ...(reply.usage && { usage: reply.usage }) };
    }
  }
  if (reply.kind !== 'reply') return reply;
  window.noteReply(fitted.size, reply.usage.input_tokens);
  const value = { ...resultOf(turn, reply), ...(before && whatChanged(before, fitted, window)) };
  return { kind: 'result', value, usage: reply.usage };
}

/** Few servers limit an answer to fewer tokens than this, unless the context is full. */
const SHORT_ANSWER = 1024;

/** llama.cpp and vLLM take a request that nearly fills the window, and cut the answer where it ends. */
function isOverflow(
  reply: Reply | (Failure & Used),
  { maxTokens = SHORT_ANSWER }: Frame,
  window: ContextWindow,
): boolean {
  if (reply.kind !== 'reply') return reply.kind === 'refused' && reply.code === 'context_overflow';
  const { input_tokens: read, output_tokens: written } = reply.usage;
  return (
    reply.cutBy !== null && written < Math.min(SHORT_ANSWER, maxTokens, read / 8) && window.mayEndAt(read + written)
  );
}

function whatChanged(before: Shortening, { context, dropped }: Shortened, window: ContextWindow) {
  const changed = changes(before, { ...context, ...window.toKeep(), model: null });
  if (dropped !== undefined) return { context: changed, dropped };
  return Object.keys(changed).length > 0 ? { context: changed } : {};
}

type Frame = Omit<Conversation, 'prompt'>;

function frameOf({ request, toolbox }: ModelTurn): Frame {
  const { instructions, output_schema: schema } = request;
  return {
    instructions: [instructions, schema && askForJson(schema)].filter(Boolean).join('\n\n') || undefined,
    tools: [...toolbox.values()],
    jsonSchema: schema ?? undefined,
    sampling: request.sampling,
    maxTokens: request.max_tokens === null ? undefined : Math.max(1, tokensLeft(request)),
  };
}

function resultOf({ request, model, toolbox, limits }: ModelTurn, reply: Reply): TurnResult {
  const { text, toolCalls, messages, usage, cutBy } = reply;
  const cut = cutBy === 'provider' ? cutShort(model) : cutBy;
  const said = { model: nameOf(model), text, toolCalls, messages, outputTokens: usage.output_tokens, cut };
  return judgeTurn(request, said, toolbox, limits.agentTurns);
}
