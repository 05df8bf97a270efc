// Gives a call what its thread remembers. That is read just before the call is sent, and never enters the journal.

import { type CallOutcome, isTurnRequest } from '@belay/engine';
import type { CallRequest, PreparedCall } from '@belay/runtime';
import type { Shortening } from '@belay/workflow-model';
import { throughOutages } from '../through-outages.ts';
import type { Sender, WorkerContext } from '../worker-context.ts';
import type { ReadyCall } from './send-call.ts';

export function withThread(
  context: WorkerContext,
  sender: Sender,
  { target, prepared, command }: ReadyCall,
): PreparedCall {
  if (target.kind === 'model' && command.arguments.thread)
    return { ...prepared, send: (request) => sendWithPast(context, sender, prepared, request) };
  if (command.onThread && !command.resume && 'agent' in target)
    return { ...prepared, send: (request) => sendInContext(context, sender, prepared, request, target.agent) };
  return prepared;
}

async function sendWithPast(
  { runs: { threads }, runLimits }: WorkerContext,
  { namespace }: Sender,
  prepared: PreparedCall,
  request: CallRequest,
): Promise<CallOutcome> {
  const turn = request.arguments;
  if (!isTurnRequest(turn) || !turn.thread) return prepared.send(request);
  const { thread } = turn;
  const changes = await throughOutages(() => threads.compaction(namespace, thread), request.signal);
  const context: Shortening = Object.assign({}, ...changes.map((text) => JSON.parse(text)), turn.context);
  const skipped = context.summarised?.message ?? 0;
  const bodies = await throughOutages(
    () => threads.past(namespace, thread, skipped, runLimits.runBytes),
    request.signal,
  );
  if (!bodies) {
    const message = `The thread's messages are past ${runLimits.runBytes} bytes (limits.run_size). Raise that, or delete the thread ${thread.id}.`;
    return { kind: 'refused', code: 'limit_exceeded', message };
  }
  const past = bodies.map((body) => JSON.parse(body));
  // A summary may reach into this step's own turns, and then it covers every entry.
  return prepared.send({ ...request, arguments: { ...turn, past, past_skipped: skipped, context } });
}

async function sendInContext(
  { runs: { threads }, givenUp }: WorkerContext,
  sender: Sender,
  prepared: PreparedCall,
  request: CallRequest,
  peer: string,
): Promise<CallOutcome> {
  const holder = request.path.slice(0, request.path.lastIndexOf('/'));
  const known = await threads.remoteContext(sender, holder, peer).catch(() => undefined);
  if (known === undefined)
    return { kind: 'not_sent', message: "The step's thread could not be read from the database." };
  if (known === null) return prepared.send(request);
  const given: string[] = [];
  const outcome = await prepared.send({
    ...request,
    remoteContext: { id: known.id, keep: (id) => void given.push(id) },
  });
  for (const id of given) await throughOutages(() => threads.noteRemoteContext(sender, holder, id), givenUp);
  return outcome;
}
