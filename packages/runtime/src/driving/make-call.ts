import type { CallOutcome, SendCall } from '@belay/engine';
import { type CallTarget, fillEnvSlots, messageOf } from '@belay/workflow-model';
import type { CallProgress, CallRequest, PreparedCall } from '../ports/connector.ts';
import { findMask, type SecretMask } from '../secrets.ts';
import type { Sending } from './call-setting.ts';
import { fitToRecord, shorten } from './fit-to-record.ts';

/** A model may read a mask, and the others only pass their text to a model or to calls that are checked in turn. */
const MAY_SEE_MASKS: ReadonlySet<CallTarget['kind']> = new Set(['model', 'moderation', 'skill', 'tool_lookup']);

export async function makeCall(
  setting: Sending,
  target: CallTarget,
  prepared: PreparedCall,
  command: SendCall,
  { signal, ask }: Pick<CallRequest, 'signal' | 'ask'>,
): Promise<CallOutcome> {
  const watch = setting.context.telemetry.watchCall(setting.caller, target, command, setting.traceparent);
  const live = { signal, ask, traceparent: watch.traceparent };
  const outcome = refuseMask(target, command) ?? (await send(setting, prepared, command, live));
  watch.end(outcome);
  return outcome;
}

/** The receiver would take a mask for the value. A call that resumes has sent its arguments already, and must go on. */
function refuseMask(target: CallTarget, command: SendCall): CallOutcome | undefined {
  const name = MAY_SEE_MASKS.has(target.kind) || command.resume ? undefined : findMask(command.arguments);
  if (name === undefined) return undefined;
  const message = `The call was not made, since its arguments hold a mask in place of the value of ${name}. If that value is no secret, list its variable under not_secrets in belay.yaml. If the call needs the secret, write \${env:${name}} in a graph's params.`;
  return { kind: 'refused', code: 'masked_value', message };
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
    const ending = await prepared.send({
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
    const outcome = command.timeoutMs === undefined ? namingLimit(ending) : ending;
    if (mask && outcome.kind === 'result') onText(null);
    return outcome.usage ? { ...fitToRecord(setting, outcome), usage: outcome.usage } : fitToRecord(setting, outcome);
  } catch (error) {
    return fitToRecord(setting, { kind: 'interrupted', message: messageOf(error) });
  }
}

function namingLimit(outcome: CallOutcome): CallOutcome {
  if (outcome.kind !== 'timed_out') return outcome;
  return { ...outcome, message: `${outcome.message} Give the step a timeout, or raise limits.call_timeout.` };
}
