/**
 * Relays a caller's task to an exposed agent. The conversation is that of any `a2a` call. What differs is that parts go
 * both ways as they are, and that each look at the task is saved for the caller to see.
 */
import { hash } from 'node:crypto';
import type { CallOutcome } from '@belay/engine';
import {
  type AgentArtifact,
  type AgentMessage,
  type AgentPart,
  isFilePart,
  type RelayedTask,
  stepArgumentsOf,
  WHOLE_MESSAGE,
} from '@belay/runtime';
import { isJsonObject, type Json, type JsonObject, jsonEquals, weigh } from '@belay/workflow-model';
import { failureIn } from '../failure.ts';
import { AgentClient, type OutgoingMessage, type Reply, type Transport } from './agent-client.ts';
import { Concealment } from './concealment.ts';
import type { KnownAgent } from './directory.ts';
import {
  type AgentInterface,
  field,
  listIn,
  type Message,
  type Part,
  type Task,
  textIn,
  textsIn,
  WRAPPED_DATA,
} from './read-wire.ts';
import { isUnknownContext } from './task-conversation.ts';
import type { TaskStream } from './task-streams.ts';

/** Progress notes that came and went between two polls are found in the history. */
const HISTORY_LENGTH = 100;
/** Someone may be watching, so the pause between polls is this share of a step's. */
const PAUSE_SHARE = 0.4;
const SHORTEST_PAUSE_MS = 100;
/** While a stream is lively the task may end at any moment, so longer pauses than this are cut to a quarter. */
const LIVELY_PAUSE_MS = 500;

export function concealmentOf({ settings, card }: KnownAgent): Concealment {
  return new Concealment(
    settings,
    card.interfaces.map(({ url }) => url),
  );
}

/** The caller's own parts, unless an approver has changed the text or the data. Then `rewritten` stands for those. */
export function relayedParts(values: JsonObject, rewritten: readonly AgentPart[]): readonly AgentPart[] {
  const { parts: _, metadata: __, context_id: ___, request: ____, ...asStep } = values;
  const parts = partsIn(values);
  return jsonEquals(asStep, stepArgumentsOf(parts)) ? parts : [...rewritten, ...parts.filter(isFilePart)];
}

function partsIn(holder: Json): AgentPart[] {
  return listIn(holder, 'parts').flatMap((part): AgentPart[] => {
    if (!isJsonObject(part)) return [];
    const { text, data, raw, url } = part;
    const about = aboutPart(part);
    if (typeof text === 'string') return [{ text, ...about }];
    if (typeof raw === 'string') return [{ raw, ...about }];
    if (typeof url === 'string') return [{ url, ...about }];
    return data === undefined ? [] : [{ data, ...about }];
  });
}

function aboutPart(part: Json) {
  const [filename, mediaType] = [textIn(part, 'filename'), textIn(part, 'mediaType')];
  return { ...(filename && { filename }), ...(mediaType && { mediaType }), ...metadataIn(part) };
}

function metadataIn(holder: Json): { metadata?: JsonObject } {
  const written = field(holder, 'metadata');
  const { [WRAPPED_DATA]: _, ...metadata } = isJsonObject(written) ? written : {};
  return Object.keys(metadata).length > 0 ? { metadata } : {};
}

function listsIn(holder: Json, ...names: ('extensions' | 'referenceTaskIds')[]) {
  const lists = names.map((name) => [name, textsIn(holder, name)] as const);
  return Object.fromEntries(lists.filter(([, list]) => list.length > 0));
}

/** What the caller sent beside its message's parts and metadata. */
function requestIn(holder: Json): Partial<OutgoingMessage> {
  const request = field(holder, 'request');
  return {
    ...listsIn(request, 'extensions', 'referenceTaskIds'),
    request: { acceptedOutputModes: textsIn(request, 'acceptedOutputModes'), ...metadataIn(request) },
  };
}

/** Keeps a task for its caller to see. `remote` has the ids that the agent gave it. */
export type SaveRelayed = (task: RelayedTask, remote: { task: string; context: string }) => Promise<void>;

/** The client for one exchange. It remembers the agent's latest reply. */
export class RelayClient extends AgentClient {
  protected override readonly historyLength = HISTORY_LENGTH;
  readonly #arguments: JsonObject;
  readonly #concealment: Concealment;
  readonly #wantsStream: boolean;
  readonly #earlier: TaskStream | undefined;
  #latest: Reply | undefined;

  /** `earlier` is the stream that an earlier exchange has left. */
  constructor(
    agent: KnownAgent & { chosen: AgentInterface },
    transport: Transport,
    values: JsonObject,
    { wantsStream, earlier }: { wantsStream: boolean; earlier: TaskStream | undefined },
  ) {
    super(agent.source, agent.chosen, transport);
    this.#wantsStream = wantsStream;
    this.#earlier = earlier;
    this.#arguments = values;
    this.#concealment = concealmentOf(agent);
  }

  override async send(message: OutgoingMessage): Promise<Reply> {
    this.#latest = await (message.taskId === undefined
      ? this.#start(message)
      : super.send(unpackAnswer(message), this.#wantsStream));
    return this.#latest;
  }

  override async get(id: string): Promise<Task> {
    const task = await super.get(id, true).catch((error: unknown) => {
      // An agent that streams its tasks may not store them.
      const [stream, kind] = [this.#earlier, failureIn(error)?.kind];
      const isRefused = kind === 'refused' || kind === 'error';
      if (stream && isRefused && (stream.isOpen || !/^(submitted|working)$/.test(stream.task.state ?? 'working')))
        return stream.task;
      throw error;
    });
    this.#latest = { task };
    return task;
  }

  /** An agent may refuse a context that it did not make. It then makes one, which the caller's later tasks use. */
  async #start(given: OutgoingMessage): Promise<Reply> {
    const message = { ...given, ...metadataIn(this.#arguments), ...requestIn(this.#arguments) };
    const contextId = textIn(this.#arguments, 'context_id');
    return super.send({ ...message, ...(contextId && { contextId }) }, this.#wantsStream).catch((error: unknown) => {
      if (isUnknownContext(error)) return super.send(message, this.#wantsStream);
      throw error;
    });
  }

  show(task: Task, save: SaveRelayed): Promise<void> {
    return save(this.#read({ task }), idsOf({ task }));
  }

  /** Saves the latest reply, and gives the outcome as a relayed task has it. */
  async conclude(outcome: CallOutcome, save: SaveRelayed): Promise<CallOutcome> {
    const earlier = this.#earlier;
    if (outcome.kind === 'pending' && earlier?.isOpen && !this.stream) {
      // The stream saves the task, and may be ahead of this poll.
      const quietMs = performance.now() - earlier.lastEventAt;
      const afterMs = Math.min(
        outcome.afterMs,
        Math.max(quietMs / 4, outcome.afterMs / 4, LIVELY_PAUSE_MS / PAUSE_SHARE),
      );
      return { ...outcome, afterMs: pauseFor(afterMs) };
    }
    const latest = this.#latest;
    const task = latest && withStreamed(this.#read(latest), earlier && this.#read({ task: earlier.task }));
    if (latest && task) await save(task, idsOf(latest));
    if (outcome.kind === 'result' && task) return { kind: 'result', value: task };
    if (outcome.kind === 'pending') return { ...outcome, afterMs: pauseFor(outcome.afterMs) };
    if (outcome.kind !== 'question') return outcome;
    const { kind = 'input', prompt, schema, data } = outcome.question;
    // The agent itself judges the caller's answer, whatever its form.
    const form = kind === 'input' ? null : this.#hide(schema);
    const shown = {
      prompt: this.#concealment.text(prompt),
      schema: isJsonObject(form) ? form : {},
      data: this.#hide(data),
    };
    return { ...outcome, question: { kind, ...shown } };
  }

  #read(reply: Reply): RelayedTask {
    if ('message' in reply) {
      const message = this.#message(reply.message);
      const artifact = { id: 'result', name: 'result', description: '', parts: message.parts };
      return { state: 'completed', message, turn: 1, history: [], artifacts: [artifact], isMessage: true };
    }
    const { state = 'working', message, history, artifacts, writtenArtifacts } = reply.task;
    const made: AgentArtifact[] = [];
    for (const [index, parts] of artifacts.entries()) {
      const written = writtenArtifacts[index] ?? null;
      const text = (name: string) => this.#concealment.text(textIn(written, name));
      const about = {
        id: text('artifactId') || `artifact-${index + 1}`,
        name: text('name'),
        description: text('description'),
      };
      const isWhole = field(written, 'lastChunk') === true;
      const cuts = listIn(written, 'cuts').filter((cut) => typeof cut === 'number');
      const chunks = { ...(isWhole && { isWhole }), ...(cuts.length > 0 && { cuts }) };
      made.push({ ...about, parts: this.#parts(parts), ...this.#annotations(written), ...chunks });
    }
    const said: RelayedTask['history'][number][] = [];
    let turn = 0;
    for (const one of history) {
      if (one.role === 'user') turn++;
      else if (one.role === 'agent' && one.id !== message?.id)
        said.push({ turn: Math.max(turn, 1), message: this.#message(one) });
    }
    const status = message && message.role !== 'user' ? this.#message(message) : null;
    return {
      state,
      message: status?.parts.length ? status : null,
      turn: Math.max(turn, 1),
      history: said.filter((one) => one.message.parts.length > 0),
      artifacts: made.filter(({ parts }) => parts.length > 0),
      ...this.#metadata(reply.task.written),
    };
  }

  #message({ id, parts, written }: Message): AgentMessage {
    const shownId = this.#concealment.text(id) || hash('sha256', JSON.stringify(written)).slice(0, 32);
    return { id: shownId, role: 'agent', parts: this.#parts(parts), ...this.#annotations(written) };
  }

  /**
   * A link to the agent's own host would show its address, so a note stands in for it. Belay does not fetch the file: a
   * caller who can make the agent repeat a link could then read whatever that host serves.
   */
  #parts(parts: readonly Part[]): AgentPart[] {
    return partsIn({ parts: parts.map(asWritten) }).flatMap((part): AgentPart[] => {
      const url = 'url' in part ? URL.parse(part.url) : null;
      const about = aboutPart(this.#hide(aboutPart(part)));
      if ('raw' in part) return [{ raw: part.raw, ...about }];
      if (!url || !this.#concealment.isOwn(url)) return partsIn({ parts: [this.#hide(part)] });
      const name = about.filename ? `The file ${JSON.stringify(about.filename)}` : 'A file';
      return [{ text: `${name} is on the agent's own host, and was not passed on. The agent must send it as bytes.` }];
    });
  }

  #annotations(written: Json) {
    return { ...this.#metadata(written), ...listsIn(this.#hide(listsIn(written, 'extensions')), 'extensions') };
  }

  #metadata(written: Json): { metadata?: JsonObject } {
    return metadataIn(this.#hide(metadataIn(written)));
  }

  /** A value that nests too deeply to be stored is left as it is, for the limit on results to refuse. */
  #hide(value: Json): Json {
    return Number.isFinite(weigh(value)) ? this.#concealment.value(value) : value;
  }
}

function pauseFor(stepPauseMs: number): number {
  return Math.max(Math.round(stepPauseMs * PAUSE_SHARE), SHORTEST_PAUSE_MS);
}

function idsOf(reply: Reply): Parameters<SaveRelayed>[1] {
  if ('task' in reply) return { task: reply.task.id, context: reply.task.contextId };
  return { task: '', context: textIn(reply.message.written, 'contextId') };
}

/** An agent need not keep what it has streamed, and its caller may not have read that yet. */
function withStreamed(polled: RelayedTask, streamed: RelayedTask | undefined): RelayedTask {
  if (!streamed) return polled;
  const { turn, message, state } = streamed;
  const notes = [...streamed.history, ...(message && state === 'working' ? [{ turn, message }] : [])];
  const ids = new Set(notes.map((note) => note.message.id));
  const history = [...notes, ...polled.history.filter((note) => !ids.has(note.message.id))];
  const withCuts = (artifact: AgentArtifact) => {
    const { cuts } = streamed.artifacts.find(({ id }) => id === artifact.id) ?? {};
    return cuts ? { ...artifact, cuts } : artifact;
  };
  return {
    ...polled,
    history: history.filter((note) => note.message.id !== polled.message?.id),
    artifacts: polled.artifacts.length > 0 ? polled.artifacts.map(withCuts) : streamed.artifacts,
  };
}

function asWritten(part: Part): Json {
  if (part.kind === 'text') return { text: part.text, ...aboutPart(part.written ?? null) };
  if (part.kind === 'data') return { data: part.data, ...aboutPart(part.written ?? null) };
  return part.kind === 'file' ? part.file : null;
}

function unpackAnswer(message: OutgoingMessage): OutgoingMessage {
  const [part] = message.parts;
  const whole = part && 'data' in part ? field(part.data, WHOLE_MESSAGE) : null;
  if (whole === null) return message;
  const metadata = { ...metadataIn(whole).metadata, ...message.metadata };
  return { ...message, parts: partsIn(whole), ...metadataIn({ metadata }), ...requestIn(whole) };
}
