import {
  approvalsMissing,
  approvalsNeeded,
  excludesRequester,
  ITEM_KINDS,
  type ItemRequest,
  isDemanding,
  type MissingConsent,
} from '@belay/engine';
import { isJsonObject, type JsonObject } from '@belay/workflow-model';
import { v5 as nameBasedUuid } from 'uuid';
import { z } from 'zod';
import { TRIGGER_NAMES } from '../access/principal.ts';
import { isPerson } from '../access/user.ts';
import { jsonValue, readJson } from '../json-value.ts';
import type { StoredItem } from '../ports/run-store.ts';
import { standing, tallyOf } from './tally.ts';

/** What is stored of a work item when it opens. */
export interface StoredRequest extends Omit<ItemRequest, 'kind'> {
  readonly step: string;
  readonly path: string;
}

/** The engine numbers a run's items. Deriving the id from that needs no random source and no lookup. */
export function workItemId(runId: string, number: number): string {
  return nameBasedUuid(`item/${number}`, runId);
}

export const ITEM_STATUSES = ['open', 'completed', 'cancelled', 'expired'] as const;

export const workItemSchema = z
  .object({
    id: z.uuid(),
    run_id: z.uuid(),
    step: z.string(),
    path: z.string(),
    kind: z.enum(ITEM_KINDS),
    status: z.enum(ITEM_STATUSES),
    prompt: z.string(),
    data: jsonValue,
    schema: jsonValue.describe('The JSON Schema that an answer must fit.'),
    approvers: z.array(z.string()).nullable().describe('Names or roles of the keys that may answer, if limited.'),
    excluded: z.array(z.string()).describe('Those who may not answer, since they asked for the run.'),
    version: z.int().describe('Starts at 1, and is raised by each edit of the arguments.'),
    answers: z
      .array(
        z.object({
          by: z.string(),
          at: z.iso.datetime(),
          approved: z.boolean(),
          comment: z.string().optional(),
          edited: z.literal(true).optional().describe('It changed the arguments.'),
          void: z.literal(true).optional().describe('A later edit means that it no longer counts.'),
        }),
      )
      .describe('The answers that an approval has had, oldest first.'),
    quorum: z
      .object({
        given: z.int().describe('How many have approved the present arguments.'),
        needed: z.int().describe('The fewest approvals in all that could meet every rule.'),
        rules: z.array(
          z.object({
            policy: z.string().nullable(),
            approvers: z.array(z.string()).nullable(),
            count: z.int(),
            missing: z.int(),
          }),
        ),
      })
      .nullable()
      .describe('What an approval asks for, if its rules say who must approve or how many.'),
    output: jsonValue,
    created_at: z.iso.datetime(),
    completed_at: z.iso.datetime().nullable(),
    completed_by: z.string().nullable().describe('Null if nobody answered, as when a late result settled the item.'),
  })
  .meta({ id: 'WorkItem' });

export type WorkItem = z.infer<typeof workItemSchema>;

export function viewItem(item: StoredItem): WorkItem {
  const request: StoredRequest = JSON.parse(item.request);
  const { step, path, prompt, data, schema, approvers, rules } = request;
  const { answers, arguments: edited } = tallyOf(item, request);
  const approvals = standing(answers, item.version);
  return {
    id: item.id,
    run_id: item.runId,
    step,
    path,
    kind: item.kind,
    status: item.status,
    prompt,
    data: edited && isJsonObject(data) ? { ...data, arguments: edited } : data,
    ...(request.consent && aboutConsent(request, request.consent, item.consentUserName ?? 'unknown')),
    schema: edited ? withVersion(schema, item.version) : schema,
    approvers: approvers && [...approvers],
    excluded: rules && excludesRequester(rules) ? [...item.requesters] : [],
    version: item.version,
    answers: answers.map((answer) => ({
      by: answer.by,
      at: new Date(answer.at).toISOString(),
      approved: answer.approved,
      ...(answer.comment !== undefined && { comment: answer.comment }),
      ...(answer.edited && { edited: true }),
      ...(answer.version < item.version && { void: true }),
    })),
    quorum:
      rules && item.kind === 'approval'
        ? {
            given: approvals.length,
            needed: approvals.length + approvalsNeeded(rules, approvals),
            rules: rules.filter(isDemanding).map((rule) => ({
              policy: rule.policy ?? null,
              approvers: rule.approvers ? [...rule.approvers] : null,
              count: rule.count ?? 1,
              missing: approvalsMissing(rule, rules, approvals),
            })),
          }
        : null,
    output: readJson(item.output),
    created_at: item.createdAt.toISOString(),
    completed_at: item.completedAt?.toISOString() ?? null,
    completed_by: item.completedBy,
  };
}

/** The engine does not know who started the run, so that part of an `authorization` is added when it is read. */
function aboutConsent({ prompt, data }: StoredRequest, { server, user }: MissingConsent, starter: string) {
  const trigger = starter === TRIGGER_NAMES.cron ? 'A schedule' : starter === TRIGGER_NAMES.webhook && 'A webhook';
  const how = `open the link, or run "belay login ${server}". The run then goes on by itself.`;
  const advice =
    user === null
      ? `${trigger ? `${trigger} started this run. ` : ''}One consent serves the whole namespace: ${how}`
      : isPerson(user)
        ? `It must be the consent of "${starter}", who can ${how}`
        : `${trigger || 'An older version of Belay'} started this run, so it lacks the consent of "${starter}", as whom nobody can sign in, and "${server}" is per_user. An admin can open the link to choose the account that all such runs use. Or decline, and have a person start the run.`;
  const whose = { user: user === null ? null : starter, user_id: user };
  return { prompt: `${prompt} ${advice}`, data: { ...(isJsonObject(data) && data), ...whose } };
}

/** Once an item has been edited, a form that is built from its schema must ask for the version. */
function withVersion(schema: JsonObject, version: number): JsonObject {
  const description = `The arguments were edited. Give ${version} to approve them as they are shown.`;
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  return { ...schema, properties: { ...properties, version: { type: 'integer', description } } };
}
