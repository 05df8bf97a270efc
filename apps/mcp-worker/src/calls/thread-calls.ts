// Gives a call what its thread remembers. That is read just before the call is sent, and never enters the journal.

import { type CallOutcome, isTurnRequest, type SendCall } from '@belay/engine';
import type { CallRequest, PreparedCall } from '@belay/runtime';
import type { CallTarget, ConversationPlace, Json, Shortening, TurnResult } from '@belay/workflow-model';
import { throughOutages } from '../through-outages.ts';
import type { Sender, WorkerContext } from '../worker-context.ts';

export function withThread(
  context: WorkerContext,
  sender: Sender,
  { target, prepared, command }: { target: CallTarget; prepared: PreparedCall; command: SendCall },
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
  const kept: Shortening[] = JSON.parse(`[${changes.join()}]`);
  const context: Shortening = Object.assign({}, ...kept, turn.context);
  const skipped = context.summarised?.message ?? 0;
  const { bodies, bytes } = await throughOutages(
    () => threads.past(namespace, thread, skipped, runLimits.runBytes),
    request.signal,
  );
  const send = (shortening: Shortening) => {
    const past: Json[] = JSON.parse(`[${bodies.join()}]`);
    return prepared.send({ ...request, arguments: { ...turn, past, past_skipped: skipped, context: shortening } });
  };
  const sizes = bodies.map((body) => Buffer.byteLength(body));
  if (sizes.reduce((sum, size) => sum + size, 0) >= bytes) return send(context);

  // The thread is too large to read at once, though the model may have room: results that it is no longer sent are still
  // stored. So the oldest entries are summarised, until half of the limit is free.
  if (turn.summarise) {
    const message = Math.min(context.summarise_to?.message ?? Infinity, skipped + bodies.length);
    return send({ ...context, summarise_to: { message: Math.max(message, skipped + 1), turn: 0 } });
  }
  let [count, left] = [0, bytes];
  while (count < sizes.length && left > runLimits.runBytes / 2) left -= sizes[count++] ?? 0;
  return { kind: 'result', value: summariseFirst({ message: skipped + count, turn: 0 }) };
}

function summariseFirst(goal: ConversationPlace): TurnResult {
  const empty = { model: '', text: '', answer: null, tool_calls: [], failure: null, output_tokens: 0, messages: [] };
  const postponed = 'The thread is larger than limits.run_size, so its oldest messages are summarised first.';
  return { ...empty, postponed, context: { summarise_to: goal } };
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
