/**
 * Reads what an agent sends into one form, whichever version and binding it speaks. A field may be missing or null, and
 * have its camelCase or its snake_case name. An enum may be a number, a name of ProtoJSON or a word of 0.3. Fields that
 * Belay does not use are not looked at. The SDK's client is not used, since it throws on much of this.
 */
import type { AgentProfile } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';

export type Version = '1.0' | '0.3';

export interface AgentInterface {
  readonly url: URL;
  readonly binding: 'JSONRPC' | 'HTTP+JSON';
  readonly version: Version;
  /** True if the card does not clearly say which version is spoken here. */
  readonly isVersionGuessed: boolean;
  readonly tenant: string;
}

export interface AgentCard {
  readonly written: JsonObject;
  readonly description: string;
  readonly skills: readonly { readonly id: string; readonly description: string }[];
  readonly extensions: readonly string[];
  readonly streams: boolean;
  /** Those that Belay can use, the best first. */
  readonly interfaces: readonly AgentInterface[];
  /** Why each of the others cannot be used. */
  readonly faults: readonly string[];
}

/** `empty` is how ProtoJSON writes null data. `unreadable` is a part of an unknown kind, or something that is no part. */
export type Part =
  | { readonly kind: 'text'; readonly text: string; readonly written?: Json }
  | { readonly kind: 'data'; readonly data: Json; readonly written?: Json }
  | { readonly kind: 'file'; readonly file: JsonObject }
  | { readonly kind: 'empty' }
  | { readonly kind: 'unreadable'; readonly fault: string };

export interface Message {
  /** As the agent wrote it, for the fields that only a relay passes on. Cards, parts and artifacts keep theirs too. */
  readonly written: Json;
  readonly id: string;
  readonly taskId: string;
  readonly role: 'user' | 'agent' | undefined;
  readonly parts: readonly Part[];
}

export interface Task {
  readonly written: Json;
  readonly id: string;
  readonly contextId: string;
  readonly state: (typeof STATES)[number];
  /** The state as the agent wrote it. */
  readonly writtenState: Json;
  readonly timestamp: Json;
  readonly message: Message | undefined;
  /** The parts of each artifact. */
  readonly artifacts: readonly (readonly Part[])[];
  readonly writtenArtifacts: readonly Json[];
  readonly history: readonly Message[];
}

/** Each enum is in the order of its numbers in ProtoJSON. */
const ROLES = [undefined, 'user', 'agent'] as const;
const STATES = [
  undefined,
  'submitted',
  'working',
  'completed',
  'failed',
  'canceled',
  'input-required',
  'rejected',
  'auth-required',
] as const;

const BINDINGS = new Map<string, AgentInterface['binding']>([
  ['', 'JSONRPC'],
  ['JSONRPC', 'JSONRPC'],
  ['HTTPJSON', 'HTTP+JSON'],
  ['REST', 'HTTP+JSON'],
]);

/** In 0.3 data is always an object. The SDKs send any other value as `{value}`, with this flag in the metadata. */
export const WRAPPED_DATA = 'data_part_compat';
const PART_FIELDS = /^(kind|type|metadata|filename|media_?type)$/i;

/** The first of these fields that is there and is not null. */
export function field(holder: Json, ...names: string[]): Json {
  if (!isJsonObject(holder)) return null;
  const spellings = names.flatMap((name) => [name, name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)]);
  return spellings.map((name) => holder[name] ?? null).find((value) => value !== null) ?? null;
}

export function textIn(holder: Json, ...names: string[]): string {
  const value = field(holder, ...names);
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

export function listIn(holder: Json, name: string): readonly Json[] {
  const value = field(holder, name);
  return isJsonList(value) ? value : [];
}

export function textsIn(holder: Json, name: string): string[] {
  return listIn(holder, name).filter((item) => typeof item === 'string');
}

/** A value of the agent's, short enough for an error message. */
export function quote(value: Json): string {
  const text = JSON.stringify(value);
  return value === null || value === '' ? 'missing' : text.length > 100 ? `${text.slice(0, 100)}…` : text;
}

/** A relative address in the card is taken to be under `base`. */
export function readCard(card: JsonObject, base: string): AgentCard {
  const listed = (name: string) =>
    listIn(card, name).map((entry, index) => readInterface(entry, `${name}[${index}].`, card, base));
  const main = field(card, 'url') === null ? [] : [readInterface(card, '', card, base)];
  const all = [...listed('supportedInterfaces'), ...main, ...listed('additionalInterfaces')];
  return {
    written: card,
    description: textIn(card, 'description'),
    skills: listIn(card, 'skills')
      .map((skill) => ({ id: textIn(skill, 'id') || textIn(skill, 'name'), description: textIn(skill, 'description') }))
      .filter(({ id }) => id !== ''),
    extensions: listIn(field(card, 'capabilities'), 'extensions').map((extension) => textIn(extension, 'uri')),
    streams: field(field(card, 'capabilities'), 'streaming') === true,
    interfaces: all.filter((one) => typeof one !== 'string').toSorted((a, b) => Number(b.version) - Number(a.version)),
    faults:
      all.length > 0 ? all.filter((one) => typeof one === 'string') : ['it has no supportedInterfaces and no url'],
  };
}

/** Only these fields are passed on, since others, such as the provider's and the icon's, hold addresses. */
export function readProfile(card: Json, name: string): AgentProfile {
  const modes = (list: string) => (textsIn(card, list).length > 0 ? textsIn(card, list) : ['text/plain']);
  const skills = listIn(card, 'skills').map((skill) => ({
    id: textIn(skill, 'id') || textIn(skill, 'name'),
    name: textIn(skill, 'name') || textIn(skill, 'id'),
    description: textIn(skill, 'description'),
    tags: textsIn(skill, 'tags'),
    ...Object.fromEntries(
      ['examples', 'inputModes', 'outputModes'].flatMap((list) =>
        textsIn(skill, list).length > 0 ? [[list, textsIn(skill, list)]] : [],
      ),
    ),
  }));
  return {
    name: textIn(card, 'name') || name,
    description: textIn(card, 'description'),
    version: textIn(card, 'version') || '1',
    defaultInputModes: modes('defaultInputModes'),
    defaultOutputModes: modes('defaultOutputModes'),
    skills: skills.filter(({ id }) => id !== ''),
  };
}

/** Gives the interface, or why it cannot be used. */
function readInterface(entry: Json, place: string, card: JsonObject, base: string): AgentInterface | string {
  const names = ['protocolBinding', 'transport', 'preferredTransport'];
  const name = names.find((candidate) => textIn(entry, candidate) !== '') ?? 'protocolBinding';
  const binding = BINDINGS.get(
    textIn(entry, name)
      .toUpperCase()
      .replace(/[^A-Z]/g, ''),
  );
  if (!binding) return `${place}${name} is ${quote(field(entry, name))}, and Belay speaks JSONRPC and HTTP+JSON`;

  const address = field(entry, 'url');
  const url = typeof address === 'string' && address !== '' ? URL.parse(address, base) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    return `${place}url is ${quote(address)}, and must be an http:// or https:// address`;

  // Cards of 1.0 give each interface a version. Older ones have one for the whole card, and some claim 1.0 there.
  const isCurrent = place.startsWith('supportedInterfaces');
  const stated = textIn(isCurrent ? entry : card, 'protocolVersion');
  const written = stated || (isCurrent ? '1.0' : '0.3');
  const version = /^v?1(\.|$)/.test(written) ? '1.0' : /^v?0\.[23](\.|$)/.test(written) ? '0.3' : undefined;
  if (!version)
    return `${isCurrent ? place : ''}protocolVersion is ${quote(written)}, and Belay speaks 1.0, 0.3 and 0.2`;
  const isVersionGuessed = stated === '' || (!isCurrent && version === '1.0');
  return { url, binding, version, isVersionGuessed, tenant: textIn(entry, 'tenant') };
}

/**
 * The task or the message in a reply, with or without the field that 1.0 puts around it. `nestsData` is for HTTP+JSON
 * of 0.3, whose data parts are `{data: {data}}`.
 */
export function readReply(reply: Json, nestsData: boolean): { task: Task } | { message: Message } | undefined {
  const [task, message] = [field(reply, 'task'), field(reply, 'message', 'msg')];
  const kind = field(reply, 'kind');
  if (isJsonObject(task)) return { task: readTask(task, nestsData) };
  if (kind === 'message' || field(reply, 'messageId', 'parts') !== null)
    return { message: readMessage(reply, 'message', nestsData) };
  if (kind === 'task' || field(reply, 'id', 'status') !== null) return { task: readTask(reply, nestsData) };
  return isJsonObject(message) ? { message: readMessage(message, 'message', nestsData) } : undefined;
}

export function readTask(task: Json, nestsData: boolean): Task {
  const status = field(task, 'status');
  const writtenState = isJsonObject(status) ? field(status, 'state') : status;
  const message = field(status, 'message', 'update');
  const artifacts = field(task, 'artifacts') ?? [];
  return {
    written: task,
    id: textIn(task, 'id'),
    contextId: textIn(task, 'contextId'),
    state: readEnum(writtenState, STATES),
    writtenState,
    timestamp: field(status, 'timestamp'),
    message: message === null ? undefined : readMessage(message, 'status.message', nestsData),
    artifacts: isJsonList(artifacts)
      ? artifacts.map((artifact, index) => readParts(artifact, `artifacts[${index}]`, nestsData))
      : [[unreadable('artifacts is not a list')]],
    writtenArtifacts: listIn(task, 'artifacts'),
    history: listIn(task, 'history').flatMap((one, index) =>
      one === null ? [] : [readMessage(one, `history[${index}]`, nestsData)],
    ),
  };
}

function readEnum<Name>(written: Json, names: readonly Name[]): Name | undefined {
  if (typeof written === 'number') return names[written];
  if (typeof written !== 'string') return undefined;
  const word = written
    .toLowerCase()
    .replace(/^(task_state|role)_/, '')
    .replace('_', '-')
    .replace('cancelled', 'canceled');
  return names.find((name) => name === word);
}

function readMessage(message: Json, place: string, nestsData: boolean): Message {
  return {
    written: message,
    id: textIn(message, 'messageId'),
    taskId: textIn(message, 'taskId'),
    role: readEnum(field(message, 'role'), ROLES),
    parts: readParts(message, place, nestsData),
  };
}

const unreadable = (fault: string): Part => ({ kind: 'unreadable', fault });

function readParts(holder: Json, place: string, nestsData: boolean): Part[] {
  if (holder !== null && !isJsonObject(holder)) return [unreadable(`${place} is not an object`)];
  const parts = field(holder, 'parts', 'content') ?? [];
  if (!isJsonList(parts)) return [unreadable(`${place}.parts is not a list`)];
  return parts.flatMap((part, index) => (part === null ? [] : [readPart(part, `${place}.parts[${index}]`, nestsData)]));
}

function readPart(part: Json, place: string, nestsData: boolean): Part {
  if (!isJsonObject(part)) return unreadable(`${place} is not an object`);
  const [text, data] = [field(part, 'text'), field(part, 'data')];
  // An empty text comes last, since some servers write one beside the part's real content.
  if (typeof text === 'string' && text !== '') return { kind: 'text', text, written: part };
  if (data !== null) {
    const value = nestsData && isJsonObject(data) ? (data.data ?? data) : data;
    const isWrapped = field(field(part, 'metadata'), WRAPPED_DATA) === true && isJsonObject(value);
    return { kind: 'data', data: isWrapped ? (value.value ?? null) : value, written: part };
  }
  const file = readFile(part);
  if (file) return { kind: 'file', file };
  if (text === '') return { kind: 'text', text };
  const hasContent = Object.entries(part).some(([name, value]) => value !== null && !PART_FIELDS.test(name));
  return hasContent ? unreadable(`${place} holds no text, data or file`) : { kind: 'empty' };
}

/** Gives the file as a part of 1.0. */
function readFile(part: JsonObject): JsonObject | undefined {
  const file = field(part, 'file') ?? part;
  const [raw, url] = [textIn(file, 'raw', 'bytes', 'fileWithBytes'), textIn(file, 'url', 'uri', 'fileWithUri')];
  if (url === '' && field(file, 'raw', 'bytes', 'fileWithBytes') === null) return undefined;
  const about = {
    metadata: field(part, 'metadata'),
    filename: textIn(file, 'filename', 'name'),
    mediaType: textIn(file, 'mediaType', 'mimeType'),
  };
  return {
    ...(url === '' ? { raw } : { url }),
    ...Object.fromEntries(Object.entries(about).filter(([, value]) => value)),
  };
}
