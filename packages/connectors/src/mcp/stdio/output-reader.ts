import { stripVTControlCharacters } from 'node:util';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { parseMessage, standInForGarbled } from '../wire/inbound.ts';
import { readMessage } from '../wire/read-message.ts';

/** How long an answer that shares its line with words waits for one on a line of its own, which would replace it. */
const HOLD_MS = 250;
/** Each false start costs a scan of the rest of the line. */
const MOST_FALSE_STARTS = 16;
/** How the words before a logged copy end: "reply: ", "[debug] ", "-> ", "sending ". */
const LABEL =
  /(?:[:=<>|\]'"`([,→←]|\b(?:sen[dt]|respon|repl[yi]|answer|result|re(?:cv|ceiv)|request|debug|trace|info|log|writ|wrote|message|payload|(?:std)?out\b)[^.…!%]*)$/i;
const LABEL_CHARACTERS = 80;
/** A logger that is given a message adds its own fields to it. */
const LOG_FIELDS = ['level', 'severity', 'msg'];

/**
 * Only a client sends these, so they are a server's log of what it was sent. Belay would refuse such a request, the
 * server would log the refusal too, and that would pass for its answer to a call that is still running.
 */
const OWN_METHOD = /^(?:initialize|server\/discover|(?:tools|tasks|subscriptions)\/\w+)$/;

interface Handlers {
  onMessage(message: JsonObject): void;
  onNoise(line: string): void;
}

/**
 * Finds the messages in a server's standard output. Only messages belong there, but plenty of servers also print
 * banners, colours, words with no newline, and logs that quote their own messages.
 */
export class OutputReader {
  readonly #handlers: Handlers;
  readonly #held = new Map<Json, { readonly message: JsonObject; readonly timer: NodeJS.Timeout }>();
  /** The server has been seen to print an answer among words and then send it, so such answers are copies. */
  #printsCopies = false;

  constructor(handlers: Handlers) {
    this.#handlers = handlers;
  }

  read(line: string): void {
    const whole = parseMessage(line);
    if (whole === undefined) return this.#search(line);
    const messages = isJsonList(whole) ? whole.flatMap(messageIn) : messageIn(whole);
    if (messages.length === 0) this.#handlers.onNoise(line);
    for (const message of messages) this.#deliver(message);
  }

  /** The output has ended, so nothing can replace the answers that are held. */
  end(): void {
    for (const { message } of this.#held.values()) this.#deliver(message);
  }

  #search(line: string): void {
    const { objects, after } = objectsIn(line);
    const hasWords = wordsIn(after) !== '' || objects.some(({ before }) => wordsIn(before) !== '');
    if (hasWords) this.#handlers.onNoise(line);
    let isCopy = false;
    for (const { before, value } of objects) {
      const words = wordsIn(before);
      if (words !== '') isCopy = LABEL.test(words.slice(-LABEL_CHARACTERS));
      for (const message of isCopy ? [] : messageIn(value)) {
        if (!hasWords || 'method' in message) this.#deliver(message);
        else if (!this.#printsCopies) this.#hold(message);
      }
    }
  }

  #hold(message: JsonObject): void {
    const { id = null } = message;
    clearTimeout(this.#held.get(id)?.timer);
    // After a busy spell timers fire before pipes are read, so the pipe gets one more turn.
    const release = () => setImmediate(() => this.#held.get(id)?.message === message && this.#deliver(message));
    this.#held.set(id, { message, timer: setTimeout(release, HOLD_MS) });
  }

  #deliver(message: JsonObject): void {
    const { id = null } = message;
    const held = 'method' in message ? undefined : this.#held.get(id);
    if (held) {
      clearTimeout(held.timer);
      this.#held.delete(id);
      this.#printsCopies ||= held.message !== message;
    }
    this.#handlers.onMessage(message);
  }
}

function messageIn(value: Json): JsonObject[] {
  if (!isJsonObject(value) || value.jsonrpc !== '2.0' || LOG_FIELDS.some((field) => field in value)) return [];
  if (typeof value.method === 'string' && OWN_METHOD.test(value.method) && !value.result && !value.error) return [];
  const message = readMessage(value);
  return message ? [message] : [];
}

/** `trim` also takes off a byte-order mark. */
function wordsIn(noise: string): string {
  return stripVTControlCharacters(noise).trim();
}

/** The outermost JSON objects in a line, each with the text before it, and the text after the last. */
function objectsIn(line: string): { objects: { before: string; value: Json }[]; after: string } {
  const objects = [];
  const start = /\{\s*"/g;
  let from = 0;
  let falseStarts = 0;
  for (let found = start.exec(line); found && falseStarts < MOST_FALSE_STARTS; found = start.exec(line)) {
    const text = line.slice(found.index, endOfObject(line, found.index));
    const value = parseMessage(text.includes('\ufffd') ? standInForGarbled(text) : text);
    if (value === undefined) falseStarts++;
    else {
      objects.push({ before: line.slice(from, found.index), value });
      from = found.index + text.length;
      start.lastIndex = from;
    }
  }
  return { objects, after: line.slice(from) };
}

function endOfObject(line: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < line.length; at++) {
    const character = line[at];
    if (character === '"') inString = !inString;
    else if (inString) at += Number(character === '\\');
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return start;
}
