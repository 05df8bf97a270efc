// Results and prompts hold files as base64, which means nothing to a model as text and fills its context. So each file
// is taken out and leaves a short note. An image then goes beside the text, as an image.
import { isJsonList, isJsonObject, type Json, type JsonObject, parseJson } from '@belay/workflow-model';

export interface Image {
  readonly mediaType: string;
  readonly base64: string;
}

/** What one image counts for in a model's context. Providers scale an image down to about this many tokens. */
export const TOKENS_PER_IMAGE = 1600;

/** Anthropic's limit on an image's base64, which is the lowest. */
const LONGEST_IMAGE = 5 * 2 ** 20;
const LONGEST_LABEL = 100;

/** The types that models take, by how their base64 starts. Anthropic refuses an image whose stated type is wrong. */
const IMAGE_TYPES = new Map([
  ['image/png', /^iVBORw0KGg/],
  ['image/jpeg', /^\/9j\//],
  ['image/gif', /^R0lGOD/],
  ['image/webp', /^UklGR.{6}XRUJQ/],
]);
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml)$/;
const DATA_URL = /data:([\w.+-]{1,60}\/[\w.+-]{1,100})(?:;[\w=.-]{1,60}){0,3};base64,([\w+/=-]+)/g;
const BARE_IMAGE = /(?<![\w+/])(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR)[A-Za-z\d+/]{48}[A-Za-z\d+/]*={0,2}/g;

export const BLIND = 'you cannot be shown images';

/** What follows a text whose image at `index` is not sent. */
export function leftOut(index: number, reason = BLIND): string {
  return `\n[Image ${index + 1} is left out: ${reason}.]`;
}

/** Takes the files out of a tool's result. Its images are added to `images`, and numbered after those. */
export function takeMedia(value: Json, images: Image[] = []): { value: Json; images: Image[] } {
  return { value: withNotes(value, images), images };
}

/** Takes the files out of a prompt, in which references have written them as JSON. */
export function takeMediaFromText(text: string): { text: string; images: Image[] } {
  const images: Image[] = [];
  return { text: textWithNotes(text, images), images };
}

function withNotes(value: Json, images: Image[]): Json {
  if (typeof value === 'string') return textWithNotes(value, images);
  if (isJsonList(value)) return value.map((item) => withNotes(item, images));
  if (!isJsonObject(value)) return value;
  const file = fileIn(value);
  const entries = Object.entries(value).map(([name, field]): [string, Json] => [
    name,
    name === file?.field ? noteOf(file, images) : withNotes(field, images),
  ]);
  return Object.fromEntries(entries);
}

interface File {
  readonly field: string;
  readonly base64: string;
  readonly type: Json | undefined;
}

/** An MCP image, audio or resource, an A2A file part, or a REST reply that is not text. */
function fileIn(holder: JsonObject): File | undefined {
  const file = (field: string, type: Json | undefined) => {
    const base64 = holder[field];
    return typeof base64 === 'string' ? { field, base64, type } : undefined;
  };
  const { type, mimeType, mediaType, filename, raw, uri, content_type } = holder;
  if ((type === 'image' || type === 'audio') && mimeType !== undefined) return file('data', mimeType);
  if (uri !== undefined && 'blob' in holder) return file('blob', mimeType);
  if (content_type !== undefined && 'base64' in holder) return file('base64', content_type);
  if (typeof raw !== 'string' || !isBase64(raw)) return undefined;
  // A file part need not have a name or a type, and other data may have a field "raw" too.
  const isBare = Object.keys(holder).every((name) => name === 'raw' || name === 'metadata');
  const isFile = mediaType !== undefined || filename !== undefined || (isBare && (raw.length > 256 || sniff(raw)));
  return isFile ? file('raw', mediaType) : undefined;
}

function noteOf({ base64, type }: Omit<File, 'field'>, images: Image[]): string {
  const [written = ''] = typeof type === 'string' ? type.slice(0, LONGEST_LABEL).toLowerCase().split(';') : [];
  const stated = written.trim().replace('image/jpg', 'image/jpeg');
  const mediaType = sniff(base64) ?? stated;
  const about = `${mediaType || 'unknown type'}, ${Buffer.byteLength(base64, 'base64')} bytes`;
  if (base64 === '' || !isBase64(base64))
    return `[A file (${mediaType}) is left out: it is empty or not valid base64.]`;
  if (TEXT_TYPE.test(mediaType) && !mediaType.startsWith('image/')) {
    const text = Buffer.from(base64, 'base64').toString();
    if (!/[\0\uFFFD]/.test(text)) return text;
  }
  if (!IMAGE_TYPES.has(mediaType)) return `[A file (${about}) is left out: you cannot be shown this type.]`;
  if (base64.length > LONGEST_IMAGE) return `[An image (${about}) is left out: it is too large.]`;
  const isPlain = base64.length % 4 === 0 && !/[\r\n_-]/.test(base64);
  const plain = isPlain ? base64 : Buffer.from(base64, 'base64').toString('base64');
  const known = images.findIndex((image) => image.base64 === plain);
  return `[Image ${known < 0 ? images.push({ mediaType, base64: plain }) : known + 1}: ${about}]`;
}

function sniff(base64: string): string | undefined {
  const start = base64.slice(0, 20).replaceAll('_', '/').replaceAll('-', '+');
  return [...IMAGE_TYPES].find(([, signature]) => signature.test(start))?.[0];
}

function isBase64(text: string): boolean {
  return !/[^\w+/=\r\n-]/.test(text);
}

/** Looking around a value takes time, so only so many short ones are looked at. They do no harm as text. */
const SHORT_FILE = 200;
const MOST_SHORT_FILES = 32;

function textWithNotes(text: string, images: Image[]): string {
  let done = 0;
  let written = '';
  let shortOnes = 0;
  const spare = { steps: 2 * text.length };
  for (const { 0: opening, 1: field = '', index } of text.matchAll(/"(raw|data|blob|base64)": ?"/g)) {
    const start = index + opening.length;
    const end = text.indexOf('"', start);
    if (index < done || end < 0) continue;
    const base64 = parseJson(text.slice(start - 1, end + 1));
    if (typeof base64 !== 'string' || !isBase64(base64)) continue;
    if (base64.length < SHORT_FILE && ++shortOnes > MOST_SHORT_FILES) continue;
    const holder = objectAround(text, start, end, spare);
    const file = holder && fileIn({ ...holder, [field]: base64 });
    if (file?.field !== field) continue;
    written += text.slice(done, start) + JSON.stringify(noteOf(file, images)).slice(1, -1);
    done = end;
  }
  return (written + text.slice(done))
    .replace(DATA_URL, (_, type: string, base64: string) => noteOf({ base64, type }, images))
    .replace(BARE_IMAGE, (base64) => (sniff(base64) ? noteOf({ base64, type: undefined }, images) : base64));
}

/** How far a file's other fields, such as its name and its metadata, are always followed on either side of its bytes. */
const REACH = 4000;

/** The steps past `REACH` that all the values of one text share, so that the time stays in line with its length. */
interface Spare {
  steps: number;
}

/** The JSON object in which the text from `start` to `end` is the value of a field. That value is left empty. */
function objectAround(text: string, start: number, end: number, spare: Spare): JsonObject | undefined {
  const [opening, closing] = [outerBrace(text, start - 2, -1, spare), outerBrace(text, end + 1, 1, spare)];
  if (opening === undefined || closing === undefined) return undefined;
  const holder = parseJson(text.slice(opening, start) + text.slice(end, closing + 1));
  return isJsonObject(holder) ? holder : undefined;
}

/** Walks backwards or forwards from a place outside any string, to the brace that ends the object around that place. */
function outerBrace(text: string, from: number, step: 1 | -1, spare: Spare): number | undefined {
  let depth = 0;
  let isInString = false;
  for (let at = from; at >= 0 && at < text.length && (Math.abs(at - from) < REACH || spare.steps-- > 0); at += step) {
    if (text[at] === '"') {
      let backslashes = 0;
      while (text[at - backslashes - 1] === '\\') backslashes++;
      if (backslashes % 2 === 0) isInString = !isInString;
    } else if (!isInString && (text[at] === '{' || text[at] === '}')) {
      depth += text[at] === '{' ? step : -step;
      if (depth < 0) return at;
    }
  }
  return undefined;
}
