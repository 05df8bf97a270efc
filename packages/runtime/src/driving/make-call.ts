import type { CallOutcome, Question, SendCall } from '@belay/engine';
import {
  type CallTarget,
  DEEPEST_VALUE,
  fillEnvSlots,
  isJsonObject,
  messageOf,
  type Plan,
  schemaFault,
  weigh,
} from '@belay/workflow-model';
import { secretVariables } from '../plans/plan-facts.ts';
import type { Caller, CallProgress, CallRequest, PreparedCall, RunConnections } from '../ports/connector.ts';
import type { ClaimedRun } from '../ports/journal-store.ts';
import type { StayWatch } from '../ports/telemetry.ts';
import type { SecretMask } from '../secrets.ts';
import type { WorkerContext } from './worker-context.ts';

const LONGEST_MESSAGE = 10_000;

/** All that it takes to send a call, on a run's own worker or on a pool's. */
export interface Sending {
  readonly context: Pick<WorkerContext, 'env' | 'bus' | 'callTimeoutMs' | 'limits' | 'telemetry'>;
  readonly caller: Caller;
  readonly secrets: SecretMask;
  /** Of the run's stay in which the call was decided. */
  readonly traceparent: string | undefined;
}

export interface CallSetting extends Sending {
  readonly run: ClaimedRun;
  readonly context: WorkerContext;
  readonly stay: StayWatch;
}

export function maskFor({ secrets, env }: Pick<WorkerContext, 'secrets' | 'env'>, plan: Plan): SecretMask {
  return secrets.with(secretVariables(plan).map((name) => env[name] ?? ''));
}

export function callSetting(
  context: WorkerContext,
  run: ClaimedRun,
  plan: Plan,
  connections: RunConnections,
): CallSetting {
  const secrets = maskFor(context, plan);
  const caller = { runId: run.runId, namespace: run.namespace, plan, connections };
  const stay = context.telemetry.watchStay(run, plan.id);
  return { context, run, caller, secrets, stay, traceparent: stay.traceparent };
}

export async function makeCall(
  setting: Sending,
  target: CallTarget,
  prepared: PreparedCall,
  command: SendCall,
  { signal, ask }: Pick<CallRequest, 'signal' | 'ask'>,
): Promise<CallOutcome> {
  const watch = setting.context.telemetry.watchCall(setting.caller, target, command, setting.traceparent);
  const outcome = await send(setting, prepared, command, { signal, ask, traceparent: watch.traceparent });
  watch.end(outcome);
  return outcome;
}

/** Secrets go in at the last moment, and are taken out of whatever comes back. */
async function send(
  setting: Sending,
  prepared: PreparedCall,
  command: SendCall,
  live: Pick<CallRequest, 'signal' | 'ask' | 'traceparent'>,
): Promise<CallOutcome> {
  const { context, caller, secrets } = setting;
  const { env } = context;
  const { path, step: id, envSlots, origin } = command;
  for (const part of envSlots.flatMap(({ parts }) => parts)) {
    if (typeof part === 'string' || Object.hasOwn(env, part.env)) continue;
    const message = `The environment variable ${part.env} is not set. Set it where the worker runs.`;
    return { kind: 'refused', code: 'missing_variable', message };
  }
  const onProgress = ({ message, ...amount }: CallProgress) => {
    const text = message === undefined ? {} : { message: shorten(secrets.text(message)) };
    context.bus.publish([{ type: 'progress', runId: caller.runId, id, path, ...amount, ...text }]);
  };
  let mask: ReturnType<SecretMask['stream']> | undefined;
  const onText = (piece: string | null) => {
    mask ??= secrets.stream();
    const text = mask(piece);
    if (text !== '')
      context.bus.publish([{ type: 'token', runId: caller.runId, id, path, attempt: command.attempt, text }]);
  };
  try {
    const outcome = await prepared.send({
      arguments: fillEnvSlots(command.arguments, envSlots, (name) => env[name] ?? ''),
      idempotencyKey: `${origin?.run ?? caller.runId}/${origin?.path ?? path}`,
      origin,
      timeoutMs: command.timeoutMs ?? context.callTimeoutMs,
      path,
      round: command.round,
      resume: command.resume,
      ...live,
      onProgress,
      onText,
    });
    if (mask && outcome.kind === 'result') onText(null);
    return outcome.usage ? { ...fitToRecord(setting, outcome), usage: outcome.usage } : fitToRecord(setting, outcome);
  } catch (error) {
    return fitToRecord(setting, { kind: 'interrupted', message: messageOf(error) });
  }
}

export function fitToRecord(setting: Sending, outcome: CallOutcome): CallOutcome {
  const { context, secrets } = setting;
  if (outcome.kind === 'accepted' || outcome.kind === 'pending') return outcome;
  if ('message' in outcome) return { ...outcome, message: shorten(secrets.text(outcome.message)) };
  const bytes = weigh(
    outcome.kind === 'result'
      ? outcome.value
      : [outcome.question.prompt, outcome.question.schema, outcome.question.data, outcome.state],
  );
  const limit = context.limits.valueBytes;
  if (bytes <= limit) {
    if (outcome.kind === 'result') return { kind: 'result', value: secrets.value(outcome.value) };
    return { kind: 'question', question: fitQuestion(setting, outcome.question), state: outcome.state };
  }
  const excess = Number.isFinite(bytes) ? `${limit} bytes (limits.result_size)` : `${DEEPEST_VALUE} levels of nesting`;
  return { kind: 'refused', code: 'limit_exceeded', message: `The call was made, but its result is past ${excess}.` };
}

/** A schema that cannot be used would leave nobody able to answer, so the server is left to check the answer itself. */
export function fitQuestion({ secrets }: Sending, { kind, prompt, schema, data }: Question): Question {
  const masked = Number.isFinite(weigh([schema, data])) ? secrets.value({ schema, data }) : null;
  const { schema: shown = null, data: details = null } = isJsonObject(masked) ? masked : {};
  const isUsable = isJsonObject(shown) && schemaFault(shown) === undefined;
  return { kind, prompt: shorten(secrets.text(prompt)), schema: isUsable ? shown : { type: 'object' }, data: details };
}

function shorten(message: string): string {
  return message.length <= LONGEST_MESSAGE ? message : `${message.slice(0, LONGEST_MESSAGE)}… (cut short)`;
}
