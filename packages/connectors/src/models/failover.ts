// Goes down a list of models. Each request is one attempt of the call, so the history shows why a model was left,
// listeners discard its text, and its usage is its own. The engine carries the place in the list to the next attempt.

import { type CallOutcome, excerpt } from '@belay/engine';
import type { CallRequest, Model } from '@belay/runtime';
import { z } from 'zod';
import type { Failure } from '../failure.ts';
import { nameOf } from './choose-model.ts';
import { MeteredRequests } from './metering.ts';
import type { ModelContext } from './model-context.ts';
import { askModel } from './wire/ask-model.ts';
import type { Conversation } from './wire/conversation.ts';

const SECOND_TRY_AFTER_MS = 250;
/** Ten of these fit in the longest message that a run records. */
const LONGEST_REASON = 800;

/** Another try would end the same way, and another model may not. A conversation that is too long is shortened instead. */
const FINAL_FOR_ONE_MODEL = ['bad_model_key', 'no_balance', 'unknown_model', 'model_error'];

const stateSchema = z.object({
  /** The model to ask next. */
  model: z.string(),
  /** The latest failure of each model, in the order in which they first failed. */
  failures: z.array(
    z.object({
      model: z.string(),
      kind: z.enum(['refused', 'timed_out', 'not_sent']),
      code: z.string(),
      message: z.string(),
      retryAfterMs: z.number(),
    }),
  ),
});

type State = z.output<typeof stateSchema>;

export interface ModelAttempt {
  readonly model: Model;
  /** The subject of a sentence about the model. */
  readonly source: string;
  readonly signal: AbortSignal;
  readonly ask: (conversation: Conversation) => ReturnType<typeof askModel>;
}

interface Choice {
  readonly models: readonly [Model, ...Model[]];
  /** The model that answered the turn before. It is asked first, so that a dead one is not waited for at every turn. */
  readonly last?: string | undefined;
  /** What did not answer in time, if that is not just the model. */
  readonly source?: string;
}

/** Does `work` with the model whose turn it is, within the call's timeout, and says what follows if that model fails. */
export async function attemptModel(
  context: ModelContext,
  { models, last, source: subject }: Choice,
  call: Pick<CallRequest, 'timeoutMs' | 'signal' | 'resume' | 'meter'>,
  work: (attempt: ModelAttempt) => Promise<CallOutcome>,
): Promise<CallOutcome> {
  const names = models.map(nameOf);
  const first = Math.max(0, names.indexOf(last ?? ''));
  const order = [...names.slice(first), ...names.slice(0, first)];
  const state = call.resume && stateSchema.safeParse(call.resume.state).data;
  const model = models[names.indexOf(state?.model ?? '')] ?? models[first] ?? models[0];
  const source = subject ?? `The model "${nameOf(model)}"`;
  const refusal = await call.meter?.admit(model);
  if (refusal) return refusal;
  const requests = new MeteredRequests(context.settings, model, call.meter);
  let wasAsked = false;
  const outcome = await context.deadlines.run(source, call, (signal) => {
    const ask = (conversation: Conversation) => {
      wasAsked = true;
      return requests.ask(conversation, () => askModel(context, model, conversation, signal));
    };
    return work({ model, source, signal, ask });
  });
  await requests.settle(outcome);
  // It is no fault of the model's if a tool server is down, or the call is stopped.
  if (models.length === 1 || !wasAsked || call.signal.aborted || !isFaultOfModel(outcome)) return outcome;
  const next = afterFailure(order, { failures: [], ...state, model: nameOf(model) }, outcome);
  return outcome.usage ? { ...next, usage: outcome.usage } : next;
}

type Fault = Exclude<Failure, { kind: 'error' }>;

function isFaultOfModel(outcome: CallOutcome): outcome is Fault {
  if (outcome.kind === 'refused') return FINAL_FOR_ONE_MODEL.includes(outcome.code);
  return outcome.kind === 'not_sent' || outcome.kind === 'interrupted' || outcome.kind === 'timed_out';
}

function afterFailure(order: readonly string[], state: State, fault: Fault): CallOutcome {
  const { model } = state;
  const failure: State['failures'][number] = {
    model,
    kind: fault.kind === 'interrupted' ? 'not_sent' : fault.kind,
    code: fault.kind === 'refused' ? fault.code : '',
    message: excerpt(fault.message, LONGEST_REASON),
    retryAfterMs: (fault.kind === 'not_sent' && fault.retryAfterMs) || 0,
  };
  const known = state.failures.findIndex((earlier) => earlier.model === model);
  const failures = known < 0 ? [...state.failures, failure] : state.failures.with(known, failure);
  const failed = failures.map((one) => `The model "${one.model}" failed: ${one.message}`).join(' ');
  if (known < 0 && failure.kind === 'not_sent') {
    const next = { state: { model, failures }, afterMs: SECOND_TRY_AFTER_MS };
    return { kind: 'not_sent', message: failed, next };
  }
  const hopeful = order.filter((name) => failures.every((one) => one.model !== name || one.kind === 'not_sent'));
  const heir = hopeful.find((name) => order.indexOf(name) > order.indexOf(model));
  if (heir !== undefined) {
    const next = { state: { model: heir, failures }, afterMs: 0, isTakeover: true };
    return { kind: 'not_sent', message: `${failed} "${heir}" takes over.`, next };
  }
  const message = `Every model failed. ${failures.map((one) => `"${one.model}": ${one.message}`).join(' ')}`;
  const [again] = hopeful;
  if (again === undefined) {
    const isSlow = failures.some(({ kind }) => kind === 'timed_out');
    return isSlow ? { kind: 'timed_out', message } : { kind: 'refused', code: failure.code, message };
  }
  // Those that may recover are tried in turn, with the backoff of a single model, so a list is never worse than its first.
  const waits = failures.filter(({ kind }) => kind === 'not_sent').map(({ retryAfterMs }) => retryAfterMs);
  const next = { state: { model: again, failures } };
  return { kind: 'not_sent', message, retryAfterMs: Math.min(...waits), next };
}
