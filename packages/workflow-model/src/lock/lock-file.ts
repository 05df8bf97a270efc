import { z } from 'zod';
import { type Findings, Report } from '../diagnostics/report.ts';
import { DEEPEST_DOCUMENT, resolveLimits } from '../document/limits.ts';
import { readInto } from '../document/read-document.ts';
import { checkShape } from '../shape/check-shape.ts';
import { anyMapping, headerFields, named, toJsonSchema } from '../shape/fields.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../values/json.ts';

export const LOCK_FILE = 'belay.lock';
export const LOCK_VERSION = 1;
export const LARGEST_LOCK = 64 * 1024 * 1024;

const toolSchema = z.strictObject({
  title: z.string().optional(),
  description: z.string().optional(),
  inputSchema: anyMapping,
  outputSchema: anyMapping.optional(),
  annotations: anyMapping.optional(),
});

const serverSchema = z.strictObject({
  all_tools: z.boolean().optional().describe('An agent is offered all that the server has, so all of it is here.'),
  tools: named(toolSchema),
});

/**
 * Old lock files must stay readable, so this schema may only gain optional keys. Any other change needs a new
 * `lock_version`.
 */
const lockSchema = z.strictObject({
  $schema: headerFields.$schema,
  lock_version: z
    .int()
    .refine((version) => version === LOCK_VERSION, 'must be 1, the only one that this version of Belay reads'),
  paths: z
    .array(z.string())
    .optional()
    .describe('The files and folders that were locked besides "workflows" in belay.yaml, from the folder of the lock.'),
  servers: named(serverSchema).describe('By name. One that a workflow defines for itself is "workflow-id/name".'),
});

export type Lock = z.output<typeof lockSchema>;
export type LockedServer = z.output<typeof serverSchema>;
export type LockedTool = z.output<typeof toolSchema>;

export interface LockReading extends Findings {
  /** Null when there are errors. */
  readonly lock: Lock | null;
  readonly source: string;
}

/** Any input gives a lock or errors, never an exception. */
export function readLock(source: string | Uint8Array, file = LOCK_FILE): LockReading {
  const report = new Report(file);
  const limits = resolveLimits({ bytes: LARGEST_LOCK, values: LARGEST_LOCK, nesting: DEEPEST_DOCUMENT });
  const { text, document } = readInto(report, source, { limits, countedLists: [] });
  const lock = document && checkShape({ document, report, unknownKeys: 'ignore' }, lockSchema, document.value);
  return { lock: report.failed ? null : (lock ?? null), source: text, ...report.findings() };
}

/** The same tools give the same text, in whatever order a server lists them or their keys. */
export function formatLock(lock: Lock): string {
  const plain: Json = JSON.parse(JSON.stringify(lock));
  return `${JSON.stringify(sorted(plain), null, 2)}\n`;
}

/**
 * A copy of the value with object keys sorted. Lists of `required` fields are sorted too, since their order means
 * nothing.
 */
export function sorted(value: Json, key?: string): Json {
  if (isJsonList(value)) {
    const names = value.filter((item) => typeof item === 'string');
    return key === 'required' && names.length === value.length ? names.toSorted() : value.map((item) => sorted(item));
  }
  if (!isJsonObject(value)) return value;
  const names = Object.keys(value).toSorted();
  return Object.fromEntries(names.map((name) => [name, sorted(value[name] ?? null, name)]));
}

export function lockJsonSchema(): JsonObject {
  return toJsonSchema(lockSchema, 'Belay lock');
}
