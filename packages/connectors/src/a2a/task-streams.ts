/**
 * An agent's streams show a task's progress as it comes. They decide nothing: the engine's polls still say how the task
 * ends, so a stream may break, or its process die, at any time.
 */
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import type { AgentEvents } from './agent-fetch.ts';
import { field, listIn, readTask, type Task, textIn } from './read-wire.ts';

/** Past this, a process's further tasks are only polled. */
const MOST_STREAMS = 1000;
/** Longer than any pause between polls. A stream that no poll asks for belongs to a run that has ended or moved. */
const UNCLAIMED_MS = 90_000;
const RESUBSCRIBE_MS = 5000;

type Listener = (task: Task) => Promise<void> | void;

interface Held {
  stream?: TaskStream;
  readonly since: number;
  readonly expiry: NodeJS.Timeout;
}

/** Builds a task from the events of one stream. */
export class TaskStream {
  readonly #events: AgentEvents;
  readonly #nestsData: boolean;
  #written: JsonObject;
  #reading: Promise<void> | undefined;
  #isClosed = false;
  /** By `performance.now()`. */
  lastEventAt = performance.now();

  /** `before` is the task as it was known, since a stream of 0.3 need not begin with it. */
  constructor(events: AgentEvents, nestsData: boolean, before: Json) {
    this.#events = events;
    this.#nestsData = nestsData;
    this.#written = isJsonObject(before) ? before : {};
  }

  get task(): Task {
    return readTask(this.#written, this.#nestsData);
  }

  get isOpen(): boolean {
    return !this.#isClosed;
  }

  /** False for anything that is not about the task, such as an error. */
  add(event: Json): boolean {
    const task = withEvent(this.#written, event);
    if (task) this.#written = task;
    return task !== undefined;
  }

  /** Reads the rest in the background. Events that come while `listener` is busy are shown to it together. */
  follow(listener: Listener): void {
    let [isQueued, shown] = [false, Promise.resolve()];
    const show = () => {
      isQueued = false;
      return listener(this.task);
    };
    const read = async () => {
      for await (const event of this.#events.rest) {
        if (this.#isClosed || !this.add(field(event, 'result') ?? event)) return;
        this.lastEventAt = performance.now();
        if (!isQueued) shown = shown.then(show).catch(() => this.#end());
        isQueued = true;
      }
    };
    const finish = () => {
      this.#end();
      return shown;
    };
    this.#reading = read().then(finish, finish);
  }

  /** Resolves once the listener has been called for the last time. */
  async close(): Promise<void> {
    this.#end();
    await this.#reading;
  }

  #end(): void {
    this.#isClosed = true;
    this.#events.close();
  }
}

function withEvent(task: JsonObject, event: Json): JsonObject | undefined {
  const as = (name: string, kind: string) => field(event, name) ?? (field(event, 'kind') === kind ? event : null);
  const whole = as('task', 'task');
  if (isJsonObject(whole)) return whole;
  const [update, chunk] = [as('statusUpdate', 'status-update'), as('artifactUpdate', 'artifact-update')];
  const about = update ?? chunk;
  if (about === null) return undefined;
  const known = {
    status: 'working',
    ...task,
    id: textIn(task, 'id') || textIn(about, 'taskId'),
    contextId: textIn(task, 'contextId') || textIn(about, 'contextId'),
  };
  if (update === null) return { ...known, artifacts: withChunk(listIn(task, 'artifacts'), chunk) };
  const history = listIn(task, 'history');
  const said = field(field(task, 'status'), 'message', 'update');
  const id = textIn(said, 'messageId');
  const isKept = said === null || (id !== '' && history.some((one) => textIn(one, 'messageId') === id));
  return {
    ...known,
    status: field(update, 'status'),
    history: isKept ? history : [...history, said],
    metadata: { ...objectIn(task, 'metadata'), ...objectIn(update, 'metadata') },
  };
}

/** Adds two fields to the artifact: `lastChunk`, and in `cuts` the index of the part at which each later chunk began. */
function withChunk(artifacts: readonly Json[], chunk: Json): readonly Json[] {
  const artifact = { ...objectIn(chunk, 'artifact'), lastChunk: field(chunk, 'lastChunk') };
  const index = artifacts.findIndex((one) => textIn(one, 'artifactId') === textIn(artifact, 'artifactId'));
  const before = artifacts[index] ?? null;
  if (!isJsonObject(before)) return [...artifacts, artifact];
  if (field(chunk, 'append') !== true) return artifacts.with(index, artifact);
  const parts = [...listIn(before, 'parts'), ...listIn(artifact, 'parts')];
  const cuts = [...listIn(before, 'cuts'), listIn(before, 'parts').length];
  return artifacts.with(index, { ...before, parts, cuts, lastChunk: artifact.lastChunk });
}

function objectIn(holder: Json, name: string): JsonObject {
  const value = field(holder, name);
  return isJsonObject(value) ? value : {};
}

/** The streams that this process holds, by the idempotency key of their call. */
export class TaskStreams {
  readonly #held = new Map<string, Held>();

  get hasRoom(): boolean {
    return this.#held.size < MOST_STREAMS;
  }

  /** The call's stream, which may have ended. */
  claim(key: string): TaskStream | undefined {
    const held = this.#held.get(key);
    held?.expiry.refresh();
    return held?.stream;
  }

  keep(key: string, stream: TaskStream, listener: Listener): void {
    this.#hold(key).stream = stream;
    stream.follow(listener);
  }

  /** Opens a stream in the background, unless the call has one or has just tried. */
  reopen(key: string, subscribe: () => Promise<TaskStream | undefined>, listener: Listener): void {
    const before = this.#held.get(key);
    if (before ? before.stream?.isOpen || performance.now() - before.since < RESUBSCRIBE_MS : !this.hasRoom) return;
    const held = this.#hold(key);
    subscribe().then(
      (stream) => stream && (this.#held.get(key) === held ? this.keep(key, stream, listener) : stream.close()),
      () => undefined,
    );
  }

  async drop(key: string): Promise<void> {
    const held = this.#held.get(key);
    this.#held.delete(key);
    clearTimeout(held?.expiry);
    await held?.stream?.close();
  }

  close(): void {
    for (const key of this.#held.keys()) void this.drop(key);
  }

  #hold(key: string): Held {
    void this.drop(key);
    const held = { since: performance.now(), expiry: setTimeout(() => void this.drop(key), UNCLAIMED_MS).unref() };
    this.#held.set(key, held);
    return held;
  }
}
