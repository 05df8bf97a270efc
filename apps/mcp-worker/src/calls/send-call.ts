// Sends one prepared call, and makes its outcome fit to be recorded. Run drivers and pool workers both send through here.

import type { CallOutcome, Question, SendCall } from '@belay/engine';
import {
  AGENT,
  type CallProgress,
  type CallRequest,
  findMask,
  type PreparedCall,
  type SecretMask,
} from '@belay/runtime';
import {
  type CallTarget,
  DEEPEST_VALUE,
  fillEnvSlots,
  isJsonObject,
  messageOf,
  schemaFault,
  weigh,
} from '@belay/workflow-model';
import type { Sender, WorkerContext } from '../worker-context.ts';
import { CallMeter } from './budgets.ts';
import { withThread } from './thread-calls.ts';

const LONGEST_MESSAGE = 10_000;
/** What Belay 0.1 stored in place of a secret. Later masks name their variable. */
const UNNAMED_MASK = '[secret]';
/** The run's lease was checked just before the call. After a query slower than this, that check is too old to rely on. */
const LONGEST_QUERY_MS = 1000;

/**
 * Whether a kind of call may get a mask among its arguments. Most would take the mask for the real value. A model may
 * read one, and the other kinds marked true only pass text to a model, or to calls that are checked themselves.
 */
const MAY_SEE_MASKS: Record<CallTarget['kind'], boolean> = {
  tool: false,
  service: false,
  search: false,
  a2a: false,
  handoff: false,
  workflow: false,
  model: true,
  moderation: true,
  skill: true,
  tool_lookup: true,
};

export interface ReadyCall extends Pick<CallRequest, 'signal' | 'ask' | 'mayWrite'> {
  readonly target: CallTarget;
  readonly prepared: PreparedCall;
  readonly command: SendCall;
}

export async function sendCall(context: WorkerContext, sender: Sender, call: ReadyCall): Promise<CallOutcome> {
  const { target, command, signal, ask, mayWrite } = call;
  const watch = context.telemetry.watchCall(sender, target, command, sender.traceparent);
  const meter = asksModels(target) ? new CallMeter(context, sender, watch, signal) : undefined;
  const live = { signal, ask, mayWrite, meter, traceparent: watch.traceparent };
  // A call that resumes has sent its arguments already, and must go on.
  const isChecked = !MAY_SEE_MASKS[target.kind] && !command.resume;
  const text = isChecked ? JSON.stringify(command.arguments) : '';
  // Every mask has this word in it, so most calls need no closer look.
  let refusal = /secret/i.test(text) ? refuseNamedMask(command) : undefined;
  // A child run's calls are checked for unnamed masks when it makes them.
  if (!refusal && target.kind !== 'workflow' && text.includes(UNNAMED_MASK))
    refusal = await refuseUnnamedMask(context, sender);
  const outcome = refusal ?? (await send(context, sender, withThread(context, sender, call), command, live));
  watch.end(outcome);
  return outcome;
}

/** A service is among them, since it may be bound to the built-in `agent` server. */
const MODEL_CALLS = new Set<CallTarget['kind']>(['model', 'moderation', 'skill', 'service']);

function asksModels(target: CallTarget): boolean {
  return target.kind === 'tool' ? target.server === AGENT : MODEL_CALLS.has(target.kind);
}

function refuseNamedMask(command: SendCall): CallOutcome | undefined {
  const name = findMask(command.arguments);
  if (name === undefined) return undefined;
  const message = `The call was not made, since its arguments hold a mask in place of the value of ${name}. If that value is no secret, list its variable under not_secrets in belay.yaml. If the call needs the secret, write \${env:${name}} in a graph's params.`;
  return { kind: 'refused', code: 'masked_value', message };
}

/** A user's own text can spell the unnamed mask too, so it is refused only in a run that can have got it from 0.1. */
async function refuseUnnamedMask(context: WorkerContext, sender: Sender): Promise<CallOutcome | undefined> {
  const askedAt = performance.now();
  try {
    if (await context.runs.hasUnnamedMask(sender)) {
      const message = `The call was not made, since its arguments hold ${UNNAMED_MASK}, which Belay 0.1 stored in place of a value without the name of its variable. If that value is no secret, list the variable under not_secrets in belay.yaml, and retry the run from the step that gave it. If the call needs the secret, write \${env:NAME} in a graph's params.`;
      return { kind: 'refused', code: 'masked_value', message };
    }
  } catch (error) {
    return fitToRecord(context, sender, { kind: 'not_sent', message: messageOf(error) });
  }
  if (performance.now() - askedAt < LONGEST_QUERY_MS) return undefined;
  return { kind: 'not_sent', message: 'The database answered too slowly for the call to be sent.' };
}

/** Secrets go in at the last moment, and are taken out of whatever comes back. */
async function send(
  context: WorkerContext,
  sender: Sender,
  prepared: PreparedCall,
  command: SendCall,
  {
    signal,
    ask,
    mayWrite,
    meter,
    traceparent,
  }: Pick<CallRequest, 'signal' | 'ask' | 'mayWrite' | 'meter' | 'traceparent'>,
): Promise<CallOutcome> {
  const { runId, secrets } = sender;
  const { env } = context;
  const { path, step: id, envSlots, origin } = command;
  for (const part of envSlots.flatMap(({ parts }) => parts)) {
    if (typeof part === 'string' || Object.hasOwn(env, part.env)) continue;
    const message = `The environment variable ${part.env} is not set. Set it where the worker runs.`;
    return { kind: 'refused', code: 'missing_variable', message };
  }
  const onProgress = ({ message, ...amount }: CallProgress) => {
    const text = message === undefined ? {} : { message: shorten(secrets.text(message)) };
    context.bus.publish([{ type: 'progress', runId, id, path, ...amount, ...text }]);
  };
  let mask: ReturnType<SecretMask['stream']> | undefined;
  const onText = (piece: string | null) => {
    mask ??= secrets.stream();
    const text = mask(piece);
    if (text !== '') context.bus.publish([{ type: 'token', runId, id, path, attempt: command.attempt, text }]);
  };
  try {
    const ending = await prepared.send({
      arguments: fillEnvSlots(command.arguments, envSlots, (name) => env[name] ?? ''),
      envSlots,
      idempotencyKey: idempotencyKeyOf(runId, command),
      origin,
      timeoutMs: command.timeoutMs ?? context.settings.limits.callTimeoutMs,
      path,
      round: command.round,
      resume: command.resume,
      wantsWhole: sender.plan.relayedStep === id,
      signal,
      ask,
      mayWrite,
      meter,
      traceparent,
      onProgress,
      onText,
    });
    const outcome = command.timeoutMs === undefined ? namingLimit(ending) : ending;
    if (mask && outcome.kind === 'result') onText(null);
    return outcome.usage
      ? { ...fitToRecord(context, sender, outcome), usage: outcome.usage }
      : fitToRecord(context, sender, outcome);
  } catch (error) {
    return fitToRecord(context, sender, { kind: 'interrupted', message: messageOf(error) });
  }
}

export function idempotencyKeyOf(runId: string, { path, origin }: Pick<SendCall, 'path' | 'origin'>): string {
  return `${origin?.run ?? runId}/${origin?.path ?? path}`;
}

function namingLimit(outcome: CallOutcome): CallOutcome {
  if (outcome.kind !== 'timed_out') return outcome;
  return { ...outcome, message: `${outcome.message} Give the step a timeout, or raise limits.call_timeout.` };
}

/** An outcome as the journal may hold it: within the limits, and with secrets masked. */
export function fitToRecord(context: WorkerContext, sender: Sender, outcome: CallOutcome): CallOutcome {
  const { secrets } = sender;
  if (outcome.whole) {
    const fitted = fitToRecord(context, sender, { ...outcome, whole: undefined });
    const whole = fitted.kind !== 'refused' && Number.isFinite(weigh(outcome.whole)) && secrets.value(outcome.whole);
    return isJsonObject(whole) ? { ...fitted, whole } : fitted;
  }
  if (outcome.kind === 'accepted' || outcome.kind === 'pending') return outcome;
  if (outcome.kind === 'not_sent' && outcome.next) {
    const next = { ...outcome.next, state: secrets.value(outcome.next.state) };
    return { ...outcome, message: shorten(secrets.text(outcome.message)), next };
  }
  if ('message' in outcome) return { ...outcome, message: shorten(secrets.text(outcome.message)) };
  const bytes = weigh(
    outcome.kind === 'result'
      ? outcome.value
      : [outcome.question.prompt, outcome.question.schema, outcome.question.data, outcome.state],
  );
  const limit = context.runLimits.valueBytes;
  if (bytes <= limit) {
    if (outcome.kind === 'result') {
      const value = secrets.value(outcome.value);
      if (!outcome.remark) return { kind: 'result', value };
      return { kind: 'result', value, remark: shorten(secrets.text(outcome.remark)) };
    }
    return { kind: 'question', question: fitQuestion(sender, outcome.question), state: outcome.state };
  }
  const excess = Number.isFinite(bytes) ? `${limit} bytes (limits.result_size)` : `${DEEPEST_VALUE} levels of nesting`;
  return { kind: 'refused', code: 'limit_exceeded', message: `The call was made, but its result is past ${excess}.` };
}

/**
 * A tool's question as the journal may hold it. If its schema is invalid, no answer could pass it, so any object is
 * accepted instead and the server checks the answer itself.
 */
export function fitQuestion({ secrets }: Sender, { kind, prompt, schema, data }: Question): Question {
  const masked = Number.isFinite(weigh([schema, data])) ? secrets.value({ schema, data }) : null;
  const { schema: shown = null, data: details = null } = isJsonObject(masked) ? masked : {};
  const isUsable = isJsonObject(shown) && schemaFault(shown) === undefined;
  return { kind, prompt: shorten(secrets.text(prompt)), schema: isUsable ? shown : { type: 'object' }, data: details };
}

function shorten(message: string): string {
  return message.length <= LONGEST_MESSAGE ? message : `${message.slice(0, LONGEST_MESSAGE)}… (cut short)`;
}
