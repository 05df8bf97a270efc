import { hash } from 'node:crypto';
import { BelayError, type InputSchema, inputSchemaOf, takesJob } from '@belay/workflow-model';
import { LRUCache } from 'lru-cache';
import { type Principal, requireScope } from '../access/principal.ts';
import { everyItem, type Page, type PageRequest } from '../page.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { StoredWorkflow, WorkflowHead, WorkflowStore } from '../ports/workflow-store.ts';
import type { Registry } from './registry.ts';
import { readToolName, toolNameOf } from './tool-name.ts';
import { viewWorkflow, type WorkflowSummary } from './workflow-view.ts';

export interface CallableWorkflow extends WorkflowSummary {
  readonly toolName: string;
  readonly inputSchema: InputSchema;
  /** The `job` property of `inputSchema` chooses a guide's job, and is not part of the run's input. See `splitJob`. */
  readonly takesJob: boolean;
}

/** Published workflows as things to call: MCP's tools and A2A's skills. */
export class CallableWorkflows {
  readonly #store: WorkflowStore;
  readonly #registry: Registry;
  readonly #plans: PlanCache;
  /** Input schemas by plan hash, so that listing workflows does not read every plan, which can be far larger. */
  readonly #inputs = new LRUCache<string, Pick<CallableWorkflow, 'inputSchema' | 'takesJob'>>({
    maxSize: 8 * 1024 * 1024,
    sizeCalculation: (inputs) => JSON.stringify(inputs).length,
  });

  constructor(store: WorkflowStore, registry: Registry, plans: PlanCache) {
    this.#store = store;
    this.#registry = registry;
    this.#plans = plans;
  }

  async list(principal: Principal, page: PageRequest): Promise<Page<CallableWorkflow>> {
    const { namespace } = principal;
    const { items, next } = await this.#registry.list(principal, page);
    const heads = await Promise.all(items.map(({ id }) => this.#store.head({ namespace, id })));
    const callables: CallableWorkflow[] = [];
    for (const head of heads) if (head && !head.deleted) callables.push(await this.#view(namespace, head));
    return { items: callables, next };
  }

  async all(principal: Principal): Promise<CallableWorkflow[]> {
    return Array.fromAsync(everyItem((page) => this.list(principal, page)));
  }

  async get(principal: Principal, id: string): Promise<CallableWorkflow> {
    requireScope(principal, 'read', 'run');
    const { namespace } = principal;
    return this.#view(namespace, await this.#registry.current({ namespace, id }));
  }

  /** Null if no workflow has that name. */
  async byToolName(principal: Principal, name: string): Promise<CallableWorkflow | null> {
    const reading = readToolName(name);
    if (reading === null) return null;
    requireScope(principal, 'read', 'run');
    const found = reading === 'digest' ? await this.#search(principal.namespace, name) : reading;
    if (!found) return null;
    return this.get(principal, found.id).catch((error: unknown) => {
      if (error instanceof BelayError && error.code === 'not_found') return null;
      throw error;
    });
  }

  /** Changes whenever the namespace's list does. For a caller whose right to the list is already checked. */
  async fingerprint(namespace: string): Promise<string> {
    const revisions: [string, number][] = [];
    for await (const { id, revision } of this.#all(namespace)) revisions.push([id, revision]);
    return hash('sha256', JSON.stringify(revisions));
  }

  async #search(namespace: string, name: string): Promise<StoredWorkflow | null> {
    for await (const workflow of this.#all(namespace)) if (toolNameOf(workflow.id) === name) return workflow;
    return null;
  }

  #all(namespace: string): AsyncGenerator<StoredWorkflow> {
    return everyItem((page) => this.#store.list(namespace, page));
  }

  async #view(namespace: string, head: WorkflowHead): Promise<CallableWorkflow> {
    let inputs = this.#inputs.get(head.planHash);
    if (!inputs) {
      const plan = await this.#plans.read(namespace, head.planHash);
      inputs = { inputSchema: inputSchemaOf(plan), takesJob: takesJob(plan) };
      this.#inputs.set(head.planHash, inputs);
    }
    return { ...viewWorkflow(head), toolName: toolNameOf(head.id), ...inputs };
  }
}
