/**
 * Relays a caller's task to an exposed agent. The conversation is that of any `a2a` call. What differs is that parts go
 * both ways as they are, and that each look at the task is saved for the caller to see.
 */
import { posix } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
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
import { AgentClient, type OutgoingMessage, type Transport } from './agent-client.ts';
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
  WRAPPED_DATA,
} from './read-wire.ts';

/** Progress notes that came and went between two polls are found in the history. */
const HISTORY_LENGTH = 100;
const FILE_TIMEOUT_MS = 30_000;
/** An agent that asks for no credentials shows every caller's tasks at these paths, and its address in its card. */
const A2A_ROUTE = /\/(tasks(\/[^/]+(\/pushNotificationConfigs.*)?)?|extendedAgentCard|v1\/card|\.well-known\/.*)\/?$/i;
/** A refusal of the context's id. One such as "context length exceeded" comes after the agent has taken the message. */
const UNKNOWN_CONTEXT =
  /refused: .*(context[ _-]?id|(unknown|invalid|no such) context(?![ _-]?(length|window|size))|\bcontext\b.{0,80}(not found|not exist))/is;
/** Someone may be watching, so the pause between polls is this share of a step's. */
const PAUSE_SHARE = 0.4;
const SHORTEST_PAUSE_MS = 100;

type Reply = { task: Task } | { message: Message };

export function concealmentOf({ settings, card }: KnownAgent): Concealment {
  return new Concealment(
    settings,
    card.interfaces.map(({ url }) => url),
  );
}

/** The caller's own parts, unless an approver has changed the text or the data. Then `rewritten` stands for those. */
export function relayedParts(values: JsonObject, rewritten: readonly AgentPart[]): readonly AgentPart[] {
  const { parts: _, metadata: __, context_id: ___, ...asStep } = values;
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

/** The client for one exchange. It remembers the agent's latest reply. */
export class RelayClient extends AgentClient {
  protected override readonly historyLength = HISTORY_LENGTH;
  readonly #agent: KnownAgent;
  readonly #arguments: JsonObject;
  readonly #concealment: Concealment;
  /** All that the caller is known to have sent. */
  #sent: string;
  #latest: Reply | undefined;

  constructor(agent: KnownAgent & { chosen: AgentInterface }, transport: Transport, values: JsonObject) {
    super(agent.source, agent.chosen, transport);
    this.#agent = agent;
    this.#arguments = values;
    this.#concealment = concealmentOf(agent);
    this.#sent = JSON.stringify(values);
  }

  override async send(message: OutgoingMessage): Promise<Reply> {
    this.#sent += JSON.stringify(message);
    this.#latest = await (message.taskId === undefined ? this.#start(message) : super.send(unpackAnswer(message)));
    return this.#latest;
  }

  override async get(id: string): Promise<Task> {
    const task = await super.get(id, true);
    this.#latest = { task };
    return task;
  }

  /** An agent may refuse a context that it did not make. It then makes one, which the caller's later tasks use. */
  async #start(given: OutgoingMessage): Promise<Reply> {
    const message = { ...given, ...metadataIn(this.#arguments) };
    const contextId = textIn(this.#arguments, 'context_id');
    return super.send({ ...message, ...(contextId && { contextId }) }).catch((error: unknown) => {
      const failure = failureIn(error);
      if (failure?.kind === 'error' && UNKNOWN_CONTEXT.test(failure.message)) return super.send(message);
      throw error;
    });
  }

  /** Saves the latest reply, and gives the outcome as a relayed task has it. */
  async conclude(
    outcome: CallOutcome,
    save: (task: RelayedTask, context: string) => Promise<void>,
  ): Promise<CallOutcome> {
    const latest = this.#latest;
    const task = latest && (await this.#read(latest));
    if (latest && task)
      await save(task, 'task' in latest ? latest.task.contextId : textIn(latest.message.written, 'contextId'));
    if (outcome.kind === 'result' && task) return { kind: 'result', value: task };
    if (outcome.kind === 'pending')
      return { ...outcome, afterMs: Math.max(Math.round(outcome.afterMs * PAUSE_SHARE), SHORTEST_PAUSE_MS) };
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

  async #read(reply: Reply): Promise<RelayedTask> {
    const files: Files = { fetched: new Map(), bytesLeft: this.#agent.resultBytes, isFetching: true };
    if ('message' in reply) {
      const message = await this.#message(reply.message, files);
      const artifact = { id: 'result', name: 'result', description: '', parts: message.parts };
      return { state: 'completed', message, turn: 1, history: [], artifacts: [artifact] };
    }
    const { state = 'working', message, history, artifacts, writtenArtifacts } = reply.task;
    files.isFetching = state !== 'working' && state !== 'submitted';
    this.#sent += JSON.stringify(history.filter(({ role }) => role === 'user').map(({ written }) => written));
    const made: AgentArtifact[] = [];
    for (const [index, parts] of artifacts.entries()) {
      const written = writtenArtifacts[index] ?? null;
      const text = (name: string) => this.#concealment.text(textIn(written, name));
      const about = {
        id: text('artifactId') || `artifact-${index + 1}`,
        name: text('name'),
        description: text('description'),
      };
      made.push({ ...about, parts: await this.#parts(parts, files), ...this.#metadata(written) });
    }
    const said: RelayedTask['history'][number][] = [];
    let turn = 0;
    for (const one of history) {
      if (one.role === 'user') turn++;
      else if (one.role === 'agent' && one.id !== message?.id)
        said.push({ turn: Math.max(turn, 1), message: await this.#message(one, files) });
    }
    const status = message && message.role !== 'user' ? await this.#message(message, files) : null;
    return {
      state,
      message: status?.parts.length ? status : null,
      turn: Math.max(turn, 1),
      history: said.filter((one) => one.message.parts.length > 0),
      artifacts: made.filter(({ parts }) => parts.length > 0),
    };
  }

  async #message({ id, parts, written }: Message, files: Files): Promise<AgentMessage> {
    const shownId = this.#concealment.text(id) || 'status';
    return { id: shownId, role: 'agent', parts: await this.#parts(parts, files), ...this.#metadata(written) };
  }

  /** A file on the agent's own host is fetched once the task has stopped. Until then, it and the parts after it wait. */
  async #parts(parts: readonly Part[], files: Files): Promise<AgentPart[]> {
    const shown: AgentPart[] = [];
    for (const part of partsIn({ parts: parts.map(asWritten) })) {
      const link = 'url' in part ? part.url : '';
      const url = URL.parse(link);
      const about = aboutPart(this.#hide(aboutPart(part)));
      if ('raw' in part) shown.push({ raw: part.raw, ...about });
      else if (!url || !this.#concealment.isOwn(url)) shown.push(...partsIn({ parts: [this.#hide(part)] }));
      else if (!files.isFetching) break;
      else {
        if (!files.fetched.has(url.href)) files.fetched.set(url.href, await this.#fetch(url, link, files));
        const file = files.fetched.get(url.href);
        const name = about.filename ? `The file ${JSON.stringify(about.filename)}` : 'A file';
        shown.push(
          file ? { ...file, ...about } : { text: `${name} could not be fetched from the agent, or is too large.` },
        );
      }
    }
    return shown;
  }

  /**
   * The link may be one that a caller planted, in this task or any earlier one, and that the agent only echoes. So the
   * request has no credentials, follows no redirect, and never goes to the routes of A2A itself.
   */
  async #fetch(url: URL, link: string, files: Files): Promise<AgentPart | undefined> {
    if (this.#sent.includes(url.host) || this.#sent.includes(JSON.stringify(link).slice(1, -1))) return undefined;
    if (A2A_ROUTE.test(posix.normalize(decodePath(url.pathname)))) return undefined;
    try {
      const response = await this.#agent.client.request(url, { signal: AbortSignal.timeout(FILE_TIMEOUT_MS) });
      if (response.status !== 200) return void response.body.destroy();
      const chunks: Buffer[] = [];
      for await (const chunk of response.body as AsyncIterable<Buffer>) {
        files.bytesLeft -= chunk.length;
        if (files.bytesLeft < 0) return undefined;
        chunks.push(chunk);
      }
      const mediaType = response.headers['content-type'];
      return { raw: Buffer.concat(chunks).toString('base64'), ...(mediaType && { mediaType }) };
    } catch {
      return undefined;
    }
  }

  #metadata(written: Json): { metadata?: JsonObject } {
    return metadataIn(this.#hide(metadataIn(written)));
  }

  /** A value that nests too deeply to be stored is left as it is, for the limit on results to refuse. */
  #hide(value: Json): Json {
    return Number.isFinite(weigh(value)) ? this.#concealment.value(value) : value;
  }
}

/** The files of one reply. */
interface Files {
  readonly fetched: Map<string, AgentPart | undefined>;
  bytesLeft: number;
  isFetching: boolean;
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
  return { ...message, parts: partsIn(whole), ...metadataIn({ metadata }) };
}
