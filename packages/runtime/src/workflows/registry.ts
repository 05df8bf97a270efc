import { BelayError, isJsonObject, type Plan, readDocument, workflowIdSchema } from '@belay/workflow-model';
import { OPERATOR, type Principal, requireScope } from '../access/principal.ts';
import { batched } from '../batched.ts';
import { type Page, type PageRequest, pageOf } from '../page.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { WorkflowHead, WorkflowKey, WorkflowStore } from '../ports/workflow-store.ts';
import type { Submission, WorkflowChecker } from './workflow-checker.ts';
import {
  type PublishedWorkflow,
  type Revision,
  summaryOf,
  viewRevision,
  viewWorkflow,
  type Workflow,
  type WorkflowSummary,
} from './workflow-view.ts';

/** The API has routes of these names beside those of workflows. */
const RESERVED_IDS = new Set(['examples', 'templates']);
/** What was saved stays readable, whatever the limits have become. */
const AS_SAVED = {
  bytes: Number.MAX_SAFE_INTEGER,
  nesting: Number.MAX_SAFE_INTEGER,
  aliasExpansion: Number.MAX_SAFE_INTEGER,
};

/** What must be true of the workflow for a change to be made. */
export type Precondition = 'new' | 'exists' | readonly number[] | undefined;

export interface Publication {
  readonly workflow: PublishedWorkflow;
  readonly outcome: 'created' | 'updated' | 'unchanged';
}

/** Registered workflows. A revision never changes, and a run pins its plan, so no change here reaches a run. */
export class Registry {
  readonly #store: WorkflowStore;
  readonly #plans: PlanCache;
  readonly #checker: WorkflowChecker;
  readonly #head: (workflow: WorkflowKey) => Promise<WorkflowHead | null>;

  constructor(store: WorkflowStore, plans: PlanCache, checker: WorkflowChecker) {
    this.#store = store;
    this.#plans = plans;
    this.#checker = checker;
    this.#head = batched((workflows: WorkflowKey[]) => store.heads(workflows));
  }

  /** With an id, a document that names no id of its own is kept under it, so that renaming a workflow keeps its id. */
  async publish(
    principal: Principal,
    submission: Submission,
    id: string | undefined,
    precondition: Precondition,
  ): Promise<Publication> {
    requireScope(principal, 'write');
    const { plan, source, definition, warnings } = await this.#checker.accept(principal, submission);
    if (id !== undefined && id !== plan.id && isJsonObject(definition) && (definition.id ?? '') !== '') {
      const message = `The document's id is ${JSON.stringify(plan.id)}, so it cannot be saved as ${JSON.stringify(id)}.`;
      throw new BelayError('invalid_request', message);
    }
    const published = await this.#save(principal, { ...plan, id: id ?? plan.id }, source, precondition);
    return { ...published, workflow: { ...published.workflow, warnings: [...warnings] } };
  }

  /** One of the operator's files. Its tools are checked when it runs, since no worker may be up yet. */
  publishFile(plan: Plan, source: string): Promise<Publication> {
    return this.#save({ ...OPERATOR, name: 'workflows folder' }, { ...plan, trusted: true }, source, undefined);
  }

  async list(principal: Principal, page: PageRequest): Promise<Page<WorkflowSummary>> {
    requireScope(principal, 'read');
    const rows = await this.#store.list(principal.namespace, { ...page, limit: page.limit + 1 });
    return pageOf(rows.map(viewWorkflow), page.limit, ({ id }) => id);
  }

  async get(principal: Principal, id: string, revision?: number): Promise<Workflow> {
    requireScope(principal, 'read');
    const { namespace } = principal;
    const head = await this.current({ namespace, id });
    const wanted = revision ?? head.revision;
    const [found] = await this.#store.revisions({ namespace, id }, wanted - 1, 1);
    if (found?.revision !== wanted)
      throw new BelayError('not_found', `The workflow's revisions are 1 to ${head.revision}.`);
    const [plan, source] = await Promise.all([
      this.#plans.read(namespace, found.planHash),
      this.#plans.source(namespace, found.planHash),
    ]);
    const definition = readDocument(source, { limits: AS_SAVED }).document?.value ?? null;
    return {
      ...viewWorkflow({ ...head, revision: wanted, updatedAt: found.createdAt }),
      ...summaryOf(plan),
      source,
      definition,
    };
  }

  async revisions(principal: Principal, id: string, after: number, limit: number): Promise<Page<Revision>> {
    requireScope(principal, 'read');
    const key = { namespace: principal.namespace, id };
    await this.current(key);
    const rows = await this.#store.revisions(key, after, limit + 1);
    return pageOf(rows.map(viewRevision), limit, ({ revision }) => String(revision));
  }

  async remove(principal: Principal, id: string, precondition: Precondition): Promise<void> {
    requireScope(principal, 'write');
    const key = { namespace: principal.namespace, id };
    for (let removed = false; !removed; ) {
      const { revision } = await this.current(key);
      checkPrecondition(id, revision, precondition);
      removed = await this.#store.remove(key, revision);
    }
  }

  /** For a caller whose right to it is already checked. */
  async current(key: WorkflowKey): Promise<WorkflowHead> {
    const head = isWorkflowId(key.id) ? await this.#head(key) : null;
    if (head && !head.deleted) return head;
    throw new BelayError('not_found', `There is no workflow with the id ${JSON.stringify(key.id)}.`);
  }

  async #save(principal: Principal, plan: Plan, source: string, precondition: Precondition): Promise<Publication> {
    const { id } = plan;
    if (!isWorkflowId(id) || RESERVED_IDS.has(id)) {
      throw new BelayError(
        'invalid_request',
        `${JSON.stringify(id)} cannot be a workflow's id. Give the document another "id".`,
      );
    }
    const key = { namespace: principal.namespace, id };
    const summary = summaryOf(plan);
    const planHash = await this.#plans.save(key.namespace, plan, source);
    // Each lost race is another change's success, so the loop ends.
    for (;;) {
      const head = await this.#head(key);
      const live = head && !head.deleted ? head : null;
      checkPrecondition(id, live?.revision, precondition);
      const unchanged = live?.planHash === planHash;
      const revision = (head?.revision ?? 0) + (unchanged ? 0 : 1);
      const next = {
        ...key,
        revision,
        planHash,
        trusted: plan.trusted === true,
        createdBy: principal.name,
        summary: JSON.stringify(summary),
        revives: !live,
      };
      if (unchanged || (await this.#store.addRevision(next))) {
        return {
          workflow: { id, ...summary, revision, warnings: [] },
          outcome: unchanged ? 'unchanged' : live ? 'updated' : 'created',
        };
      }
    }
  }
}

function isWorkflowId(id: string): boolean {
  return workflowIdSchema.safeParse(id).data === id;
}

function checkPrecondition(id: string, revision: number | undefined, precondition: Precondition): void {
  const name = JSON.stringify(id);
  if (precondition === undefined) return;
  if (precondition === 'new') {
    if (revision === undefined) return;
    throw new BelayError(
      'workflow_exists',
      `The workflow ${name} exists already. Update it with PUT, or give this one another id.`,
    );
  }
  if (revision === undefined)
    throw new BelayError('revision_changed', `The workflow ${name} does not exist, so it matches no revision.`);
  if (precondition === 'exists' || precondition.includes(revision)) return;
  throw new BelayError(
    'revision_changed',
    `The workflow ${name} is at revision ${revision} now. Read it again before you change it.`,
  );
}
