import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type ItemRequest } from '@belay/engine';
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import type { Principal } from '../access/principal.ts';
import { jsonValue } from '../json-value.ts';

export const AUDIT_ACTIONS = [
  'work_item.answered',
  'work_item.handed_off',
  'call.denied',
  'launch.denied',
  'launch.denials_omitted',
  'run.cancelled',
  'run.retried',
  'key.created',
  'key.revoked',
  'signing_key.rotated',
  'oauth.granted',
  'oauth.logged_out',
  'oauth.lost',
  'workflow.created',
  'workflow.updated',
  'workflow.deleted',
  'thread.deleted',
  'quarantine.started',
  'quarantine.released',
  'quarantine.ended',
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

export const auditEntrySchema = z
  .object({
    at: z.iso.datetime(),
    actor: z.string().describe('The name of the key, person or agent that acted.'),
    action: z.string().describe(`One of ${AUDIT_ACTIONS.join(', ')}. Later versions may add more.`),
    target: z.string().describe('The id of the work item, run, key or workflow that was acted on.'),
    details: z.record(z.string(), jsonValue),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof auditEntrySchema>;

/** Who acts. Names need not be unique, so the id of the key or token is recorded too, where there is one. */
export type Actor = Pick<Principal, 'name'> & { readonly id?: string | null | undefined };

/** An entry to write. The statement that makes the change adds the time, the namespace, the run and the workflow. */
export interface NewAuditEntry {
  readonly actor: string;
  readonly action: AuditAction;
  readonly target: string;
  /** JSON text. */
  readonly details: string;
  /** Of all entries with the same value here, only the first is written. */
  readonly once?: string | undefined;
}

type Details = Readonly<Record<string, Json | undefined>>;

/** Characters of JSON text. */
const LONGEST_DETAIL = 8192;
/** An actor is indexed, and an index entry has a limit. */
const LONGEST_ACTOR = 500;
const API_KEY = /belay_[\w-]{32}(?![\w-])/g;

export function auditEntry(
  actor: Actor,
  action: AuditAction,
  target: string,
  details: Details = {},
  once?: string,
): NewAuditEntry {
  const fields = Object.entries({ ...details, actor_id: actor.id ?? undefined }).flatMap(([name, value]) =>
    value === undefined ? [] : `${JSON.stringify(name)}:${writeDetail(value)}`,
  );
  return { actor: actor.name.slice(0, LONGEST_ACTOR), action, target, details: `{${fields.join()}}`, once };
}

/**
 * Configured secrets are masked or refused before they reach a run. API keys are stored only as hashes, so one that
 * somebody has pasted is found here by its form.
 */
function writeDetail(value: Json): string {
  const text = JSON.stringify(value).replace(API_KEY, '[secret]');
  if (text.length <= LONGEST_DETAIL) return text;
  const start = text.slice(0, LONGEST_DETAIL / 2).toWellFormed();
  return JSON.stringify({ truncated: true, bytes: Buffer.byteLength(text), sha256: hash('sha256', text), start });
}

/** A work item as it was when it was answered or handed off. */
export interface AuditedItem extends Pick<ItemRequest, 'prompt' | 'data'> {
  readonly step: string;
  readonly path: string;
  readonly id: string;
  readonly kind: string;
}

/** What the item asked. For an item about a call, that is the tool and its arguments. */
export function describeItem({ kind, step, path, prompt, data }: AuditedItem): Details {
  const call = kind !== 'input' && isJsonObject(data) && isJsonObject(data.arguments) ? data : undefined;
  const tool = call && toolOf(call);
  const subject = tool === undefined ? { data: data ?? undefined } : { tool, arguments: call?.arguments };
  return { kind, step, path, prompt, ...subject };
}

/** After an edit, `arguments` are those that were approved, and `arguments_before` those that were asked about. */
export function answerEntry(actor: Actor, item: AuditedItem, output: Json): NewAuditEntry {
  const asked = describeItem(item);
  const fields: JsonObject = isJsonObject(output) ? output : {};
  const { arguments: given, ...rest } = fields;
  const approved = item.kind === 'approval' && typeof fields.approved === 'boolean' ? fields.approved : undefined;
  const givesArguments = approved && asked.arguments !== undefined && isJsonObject(given);
  const isEdit = givesArguments && !isDeepStrictEqual(given, asked.arguments);
  return auditEntry(actor, 'work_item.answered', item.id, {
    ...asked,
    approved,
    ...(isEdit && { arguments: given, arguments_before: asked.arguments }),
    answer: givesArguments ? rest : output,
  });
}

/** The name by which policies know what is called. */
export function toolOf({ server, tool, service, method, agent, workflow }: JsonObject): string | undefined {
  if (typeof server === 'string' && typeof tool === 'string') return `${server}.${tool}`;
  if (typeof service === 'string' && typeof method === 'string') return `${service}.${method}`;
  if (typeof agent === 'string') return `a2a:${agent}`;
  return typeof workflow === 'string' ? `workflow:${workflow}` : undefined;
}
