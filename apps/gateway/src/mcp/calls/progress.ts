import { hasScope, type RunUpdate, requestMemory } from '@belay/runtime';
import type { Call } from './call.ts';

const AT_MOST_EVERY_MS = 100;
/** Progress is sent at least this often, since a client may time out a call that stays silent. */
const AT_LEAST_EVERY_MS = 5000;

/** Until it is disposed of, tells a client that asked for progress what the run is doing. */
export function reportProgress(call: Call, runId: string): Disposable {
  const { context, principal, runs } = call;
  const progressToken = context.mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { [Symbol.dispose]: () => undefined };
  const done = new AbortController();
  let message = `Following the case ${runId}`;
  let sent = { progress: 0, message: '', at: 0 };
  const send = () => {
    if (message === sent.message && performance.now() - sent.at < AT_LEAST_EVERY_MS) return;
    // A run with branches and loops has no total, so the number only counts up.
    sent = { progress: sent.progress + 1, message, at: performance.now() };
    const params = { progressToken, progress: sent.progress, message };
    context.mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
  const follow = async () => {
    for await (const { update } of await runs.follow(principal, runId, undefined, done.signal, { payloads: false }))
      message = describe(update) ?? message;
  };
  send();
  const timer = setInterval(send, AT_MOST_EVERY_MS);
  const memory = requestMemory.getStore()?.fork();
  if (hasScope(principal, 'read')) requestMemory.run(memory, follow).catch(() => undefined);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      done.abort();
      memory?.end();
    },
  };
}

function describe(update: RunUpdate): string | undefined {
  if (update.type === 'step_started') return `${update.step}: running`;
  if (update.type === 'step_ended') return `${update.step}: ${update.status}`;
  if (update.type === 'step_retrying') return `${update.step}: attempt ${update.attempt}`;
  if (update.type === 'work_item_opened') return `${update.step}: waiting for an answer`;
  return update.type === 'progress' ? `${update.step}: ${update.message ?? update.progress}` : undefined;
}
