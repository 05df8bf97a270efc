import { hash } from 'node:crypto';
import { AS_SAVED, BelayError, type Diagnostic, type Guide, type Plan, workflowIdSchema } from '@belay/workflow-model';
import { FOLDER_AUTHOR, OPERATOR, type Principal, requireScope } from '../access/principal.ts';
import { DocumentWork } from '../documents/document-work.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import { isRefusal } from '../outage.ts';
import { mapPage, type Page, type PageRequest, pageOf } from '../page.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type {
  FolderWorkflow,
  StoredRevision,
  WorkflowHead,
  WorkflowKey,
  WorkflowStore,
} from '../ports/workflow-store.ts';
import { schedulesOf } from '../triggers/schedules.ts';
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

/** These ids would collide with routes such as `/workflows/examples`. */
const RESERVED_IDS = new Set(['examples', 'templates', 'validate', 'execute']);

export interface ChangeOptions {
  readonly precondition?: Precondition;
  readonly idempotencyKey?: string | undefined;
}

export interface Publication {
  readonly workflow: PublishedWorkflow;
  readonly outcome: 'created' | 'updated' | 'unchanged';
}

interface Saved extends Publication {
  readonly before: WorkflowHead | null;
}

interface SaveOptions {
  readonly precondition?: Precondition;
  readonly fileHash?: string;
  readonly operationId?: string;
}

/** Registered workflows. A revision never changes, and a run pins its plan, so no change here reaches a run. */
export class Registry {
  readonly #store: WorkflowStore;
  readonly #plans: PlanCache;
  readonly #checker: WorkflowChecker;
  readonly #idempotency: Idempotency;
  readonly #documents: DocumentWork;

  constructor(
    store: WorkflowStore,
    plans: PlanCache,
    checker: WorkflowChecker,
    idempotency: Idempotency,
    documents = new DocumentWork(),
  ) {
    this.#documents = documents;
    this.#store = store;
    this.#plans = plans;
    this.#checker = checker;
    this.#idempotency = idempotency;
  }

  /**
   * Adds a revision. If `id` is given and the document has no id of its own, it is saved under `id`, so that changing a
   * workflow's name does not change its id.
   */
  async publish(
    principal: Principal,
    submission: Submission,
    id: string | undefined,
    { precondition, idempotencyKey }: ChangeOptions = {},
  ): Promise<Publication> {
    requireScope(principal, 'write');
    return this.#idempotency.once<Publication>(principal, idempotencyKey, {
      request: ['publish', id, precondition, submission.trusted === true, submission.source],
      carryOut: async (operationId) => {
        const { plan, source, hasOwnId, warnings } = await this.#checker.accept(principal, submission);
        if (id !== undefined && id !== plan.id && hasOwnId) {
          const message = `The document's id is ${JSON.stringify(plan.id)}, so it cannot be saved as ${JSON.stringify(id)}.`;
          throw new BelayError('invalid_request', message);
        }
        if (id !== undefined) this.#checker.refuseSecrets(id);
        const named = { ...plan, id: id ?? plan.id };
        const { workflow, outcome, before } = await this.#save(principal, named, source, { precondition, operationId });
        const overFile = outcome !== 'unchanged' && before?.fileHash ? [folderWarning(named.id)] : [];
        return { workflow: { ...workflow, warnings: [...overFile, ...warnings] }, outcome };
      },
      recover: (operationId) => this.#publishedBy(principal.namespace, operationId),
    });
  }

  /**
   * Publishes a file from a `workflows` folder. Its tools are not checked until it runs, since no worker may be up yet.
   * `edited` is true if the workflow had last been changed through the API, whether or not the file now replaces that
   * change.
   */
  async publishFile(
    path: string,
    plan: Plan,
    source: string,
    definitionText: string,
  ): Promise<Publication & { edited: boolean }> {
    this.#checker.refuseSecrets(source, definitionText);
    const [author, fileHash] = [{ ...OPERATOR, name: FOLDER_AUTHOR }, hash('sha256', source)];
    const { before, ...published } = await this.#save(author, { ...plan, trusted: true }, source, { fileHash });
    if (before?.filePath !== path) await this.#store.setFilePath({ namespace: author.namespace, id: plan.id }, path);
    return { ...published, edited: before !== null && (before.deleted || before.revisedBy !== FOLDER_AUTHOR) };
  }

  /** Starts the triggers of a workflow whose file is back. The ticks that came while it was away are passed over. */
  async restartTriggers(workflow: FolderWorkflow): Promise<boolean> {
    const plan = await this.#plans.read(workflow.namespace, workflow.planHash);
    return this.#store.restartTriggers(workflow, schedulesOf(plan, new Date()));
  }

  async list(principal: Principal, page: PageRequest): Promise<Page<WorkflowSummary>> {
    requireScope(principal, 'read');
    return mapPage(await this.#store.list(principal.namespace, page), viewWorkflow);
  }

  async get(principal: Principal, id: string, revision?: number): Promise<Workflow> {
    requireScope(principal, 'read');
    const { namespace } = principal;
    const head = await this.current({ namespace, id });
    const found = await this.revision({ namespace, id }, revision ?? head.revision);
    const [plan, source] = await Promise.all([
      this.#plans.read(namespace, found.planHash),
      this.#plans.source(namespace, found.planHash),
    ]);
    const definition = await this.#documents.run(namespace, 'readValue', { source, limits: AS_SAVED });
    return {
      ...viewWorkflow({ ...head, revision: found.revision, updatedAt: found.createdAt }),
      ...summaryOf(plan),
      source,
      definition,
    };
  }

  /** `guide` is null if the workflow is in another format. */
  async readGuide(principal: Principal, id: string): Promise<{ name: string; guide: Guide | null }> {
    requireScope(principal, 'read');
    const { namespace } = principal;
    const head = await this.current({ namespace, id });
    const source = await this.#plans.source(namespace, head.planHash);
    const guide = await this.#documents.run(namespace, 'readGuide', { source, limits: AS_SAVED, isSaved: true });
    return { name: viewWorkflow(head).name, guide };
  }

  async revisions(principal: Principal, id: string, after: number, limit: number): Promise<Page<Revision>> {
    requireScope(principal, 'read');
    const key = { namespace: principal.namespace, id };
    await this.current(key);
    const rows = await this.#store.revisions(key, after, limit + 1);
    return pageOf(rows.map(viewRevision), limit, ({ revision }) => String(revision));
  }

  async remove(principal: Principal, id: string, { precondition, idempotencyKey }: ChangeOptions = {}): Promise<void> {
    requireScope(principal, 'write');
    const key = { namespace: principal.namespace, id };
    await this.#idempotency.once(principal, idempotencyKey, {
      request: ['remove', id, precondition],
      carryOut: async (operationId) => {
        for (;;) {
          const { revision } = await this.current(key);
          // Another attempt at this request may have deleted it, and someone have registered the id again since.
          if (await this.#store.wasRemovedBy(key, operationId)) return true;
          checkPrecondition(id, revision, precondition);
          if (await this.#store.remove(key, revision, operationId, principal)) return true;
        }
      },
      recover: async (operationId) =>
        (isWorkflowId(id) && (await this.#store.wasRemovedBy(key, operationId))) || undefined,
    });
  }

  /** For a caller whose right to it is already checked. */
  async current(key: WorkflowKey): Promise<WorkflowHead> {
    const head = await liveHead(this.#store, key);
    if (head) return head;
    throw new BelayError('not_found', `There is no workflow with the id ${JSON.stringify(key.id)}.`);
  }

  /** For a caller whose right to it is already checked. Without a number, the current revision. */
  async revision(key: WorkflowKey, number?: number): Promise<StoredRevision> {
    const head = await this.current(key);
    const wanted = number ?? head.revision;
    const [found] = await this.#store.revisions(key, wanted - 1, 1);
    if (found?.revision === wanted) return found;
    throw new BelayError('not_found', `The workflow's revisions are 1 to ${head.revision}.`);
  }

  /**
   * Whether the stored plan comes from the same text. Different hashes do not settle that, since another version of
   * Belay may have compiled the text differently.
   */
  async #isSameText(namespace: string, storedHash: string, planHash: string): Promise<boolean> {
    if (storedHash === planHash) return true;
    const today = await this.#plans.forNewRun(namespace, storedHash).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
    return today?.planHash === planHash;
  }

  async #publishedBy(namespace: string, operationId: string): Promise<Publication | undefined> {
    const added = await this.#store.revisionAddedBy(namespace, operationId);
    if (!added) return undefined;
    const plan = await this.#plans.read(namespace, added.planHash);
    const workflow = { id: plan.id, ...summaryOf(plan), revision: added.revision, warnings: [] };
    return { workflow, outcome: added.revives ? 'created' : 'updated' };
  }

  async #save(principal: Principal, plan: Plan, source: string, options: SaveOptions): Promise<Saved> {
    const { precondition, fileHash, operationId } = options;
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
    // Try again if the head changes meanwhile. That happens only when another change succeeds, so the loop makes
    // progress.
    for (;;) {
      const head = await this.#store.head(key);
      // Another attempt at this request may have saved it already. If it does so after this check, the head changes,
      // `addRevision` fails and the check is made again.
      const done = operationId && (await this.#publishedBy(key.namespace, operationId));
      if (done) return { ...done, before: head };
      const live = head && !head.deleted ? head : null;
      checkPrecondition(id, live?.revision, precondition);
      const isSame = live !== null && (await this.#isSameText(key.namespace, live.planHash, planHash));
      // If triggers are stopped because the file is gone, saving the same text through the API still adds a revision.
      // That restarts them, as they no longer depend on a file.
      const unchanged =
        fileHash === undefined
          ? isSame && !live.triggersStopped
          : isSuperseded(head, fileHash) || (isSame && live.fileHash === fileHash);
      const revision = (head?.revision ?? 0) + (unchanged ? 0 : 1);
      const next = {
        ...key,
        revision,
        planHash,
        trusted: plan.trusted === true,
        createdBy: principal.name,
        createdById: fileHash === undefined ? principal.id : undefined,
        summary: JSON.stringify(summary),
        revives: !live,
        schedules: schedulesOf(plan, new Date()),
        fileHash,
        operationId,
      };
      if (unchanged || (await this.#store.addRevision(next))) {
        return {
          workflow: { id, ...summary, revision, warnings: [] },
          outcome: unchanged ? 'unchanged' : live ? 'updated' : 'created',
          before: head,
        };
      }
    }
  }
}

function isWorkflowId(id: string): boolean {
  return workflowIdSchema.safeParse(id).data === id;
}

/** Null if there is no such workflow, or it is deleted. The id may be any text. */
export async function liveHead(store: Pick<WorkflowStore, 'head'>, key: WorkflowKey): Promise<WorkflowHead | null> {
  const head = isWorkflowId(key.id) ? await store.head(key) : null;
  return head && !head.deleted ? head : null;
}

/** What must be true of the workflow for a change to be made. */
export type Precondition = 'new' | 'exists' | readonly number[] | undefined;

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

/**
 * Whether the workflow was edited or deleted through the API since this same file text was published. The file is then
 * not published again, so that a restart does not undo that change.
 */
function isSuperseded(head: WorkflowHead | null, fileHash: string): boolean {
  return head?.fileHash === fileHash && (head.deleted || head.revisedBy !== FOLDER_AUTHOR);
}

function folderWarning(id: string): Diagnostic {
  return {
    code: 'folder_workflow',
    message: `The workflow ${JSON.stringify(id)} was published from a workflows folder. This revision stands until that file next changes.`,
    file: null,
    line: 1,
    column: 1,
    path: '',
    hint: 'Make the change in the file too, or remove the file.',
  };
}
