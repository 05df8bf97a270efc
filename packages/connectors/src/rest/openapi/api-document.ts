// Reads an OpenAPI document with the files that it refers to, and follows its references. Nothing is fetched.
import { readFile, realpath } from 'node:fs/promises';
import { dirname, posix, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { $RefParser } from '@apidevtools/json-schema-ref-parser';
import {
  DEEPEST_DOCUMENT,
  type DocumentPath,
  decodeDocument,
  errorCode,
  isJsonList,
  isJsonObject,
  type Json,
  type JsonObject,
  quote,
  readDocument,
} from '@belay/workflow-model';

const MOST_MEBIBYTES = 100;
const LIMITS = { bytes: MOST_MEBIBYTES * 2 ** 20, nesting: DEEPEST_DOCUMENT, values: 10_000_000 };

/** Stands for `file:` in the library, which gives a file other names as a path and as a URL. */
const SCHEME = 'part:';

/** Why one operation cannot be called. The message is a clause, such as "its body is multipart/form-data". */
export class Unsupported extends Error {}

export interface ApiDocument {
  readonly root: JsonObject;
  /** What a `$ref` leads to. Throws `Unsupported`. */
  readonly target: (reference: string) => Json;
  /** A reference as the main document would write it, which is the same on every machine. */
  readonly shorten: (reference: string) => string;
  /** An object, or what it refers to. Anything else gives an empty object. Throws `Unsupported`. */
  readonly follow: (value: Json | undefined) => JsonObject;
}

export function objectOf(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function itemsOf(value: Json | undefined): readonly Json[] {
  return isJsonList(value) ? value : [];
}

/** Throws an error whose message starts with the place of the fault. */
export async function readApiDocument(file: string, projectDir: string): Promise<ApiDocument> {
  const bytes = await readBytes(file);
  const root = objectOf(parse(bytes, file));
  checkOutline(root, (path, message) => {
    const { line = 1, column = 1 } = readDocument(bytes, { limits: LIMITS }).document?.locate(path) ?? {};
    return new Error(`${file}:${line}:${column}: ${message}`);
  });

  // Documents come from vendors, and their schemas are shown to callers and models. So one may not name just any file.
  const folders = await Promise.all([dirname(file), projectDir].map((folder) => realpath(folder)));
  const faults: string[] = [];
  async function readPart({ url }: { url: string }) {
    try {
      const path = fileURLToPath(url.replace(SCHEME, 'file:'));
      const real = await realpath(path).catch(() => path);
      if (!/\.(json|ya?ml)$/i.test(real) || !folders.some((folder) => real.startsWith(folder + sep)))
        throw new Error(`${path} is not a JSON or YAML file in the project or in the document's folder.`);
      return withAbsoluteReferences(parse(await readBytes(path), path), url);
    } catch (error) {
      if (error instanceof Error) faults.push(error.message);
      throw error;
    }
  }
  const main = pathToFileURL(file).pathname;
  const parser = new $RefParser();
  const options = {
    continueOnError: true,
    resolve: {
      http: false,
      file: false,
      part: { order: 1, canRead: ({ url }: { url: string }) => url.startsWith(SCHEME), read: readPart },
    },
    parse: {
      json: false,
      yaml: false,
      text: false,
      binary: false,
      read: { order: 1, canParse: true, parse: ({ data }: { data: unknown }) => data },
    },
  };
  // A reference that leads nowhere matters only to the operations that need it.
  await parser.resolve(`${SCHEME}//${main}`, root, options).catch(() => undefined);

  const targets = new Map<string, Json>();
  function target(reference: string): Json {
    const found = targets.get(reference) ?? lookUp(parser, reference);
    if (found === undefined) {
      if (/^(https?:)?\/\//i.test(reference))
        throw new Unsupported(`it refers to ${reference}, and Belay fetches nothing`);
      const name = reference.replace(/#.*/s, '').split('/').at(-1);
      const fault = name ? faults.find((message) => message.includes(name)) : undefined;
      throw new Unsupported(`its $ref ${quote(reference)} leads nowhere${fault ? ` (${fault})` : ''}`);
    }
    targets.set(reference, found);
    return found;
  }
  function follow(value: Json | undefined): JsonObject {
    const { $ref, ...beside } = objectOf(value);
    return typeof $ref === 'string' ? { ...objectOf(target($ref)), ...beside } : objectOf(value);
  }
  function shorten(reference: string): string {
    const url = reference.startsWith(SCHEME) ? URL.parse(reference) : null;
    if (!url) return reference;
    return (url.pathname === main ? '' : posix.relative(posix.dirname(main), url.pathname)) + url.hash;
  }
  return { root, target, shorten, follow };
}

function lookUp(parser: $RefParser, reference: string): Json | undefined {
  try {
    const found: unknown = parser.$refs.get(reference);
    if (typeof found === 'boolean') return found;
    // The library gives an error for a file that it could not read, and a reference that only leads back to itself.
    const isValue = typeof found === 'object' && found !== null && !(found instanceof Error);
    const value: JsonObject | undefined = isValue ? { ...found } : undefined;
    return typeof value?.$ref === 'string' && Object.keys(value).length === 1 ? undefined : value;
  } catch {
    return undefined;
  }
}

async function readBytes(file: string): Promise<Uint8Array> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new Error(`${file} cannot be read (${errorCode(error) ?? 'unknown error'}).`);
  });
  if (bytes.length > LIMITS.bytes) throw new Error(`${file} is larger than ${MOST_MEBIBYTES} MiB.`);
  return bytes;
}

function parse(bytes: Uint8Array, file: string): Json {
  try {
    // Several times as quick as the reader below, which keeps the place of every value.
    const { text, fault } = decodeDocument(bytes);
    const value: Json | undefined = fault ? undefined : JSON.parse(text);
    if (value !== undefined) return value;
  } catch {
    // It is YAML, or has a fault that the reader will place.
  }
  const { document, errors } = readDocument(bytes, { limits: LIMITS });
  if (document) return document.value;
  throw new Error(
    errors
      .slice(0, 3)
      .map(({ line, column, message }) => `${file}:${line}:${column}: ${message}`)
      .join('\n'),
  );
}

function checkOutline(root: JsonObject, faultAt: (path: DocumentPath, message: string) => Error): void {
  const { openapi: version, swagger, paths = {} } = root;
  if (swagger !== undefined) throw faultAt(['swagger'], 'This is Swagger 2.0. Convert it to OpenAPI 3.0 or 3.1.');
  if (version === undefined) throw faultAt([], 'This is not an OpenAPI document: it has no "openapi" version.');
  // YAML reads a bare 3.0 as the number 3.
  if (!/^"?3(\.[01](\.|"?$)|$)/.test(JSON.stringify(version)))
    throw faultAt(['openapi'], `Belay reads OpenAPI 3.0 and 3.1, and this is ${JSON.stringify(version)}.`);
  if (!isJsonObject(paths) || Object.keys(paths).length === 0)
    throw faultAt(['paths'], '"paths" must be a mapping with at least one path.');
}

/** A reference in another file is relative to that file. Once it is absolute, it can be followed from anywhere. */
function withAbsoluteReferences(value: Json, base: string): JsonObject {
  const text = JSON.stringify(value, (key, part: Json) =>
    key === '$ref' && typeof part === 'string' ? (URL.parse(part, base)?.href ?? part) : part,
  );
  const absolute: Json = JSON.parse(text);
  return objectOf(absolute);
}
