import {
  BelayError,
  type Compilation,
  checkTools,
  compileWorkflow,
  type Diagnostic,
  type DocumentLimits,
  type Findings,
  type Plan,
  serversUsed,
} from '@belay/workflow-model';
import { LRUCache } from 'lru-cache';
import { type Principal, requireScope } from '../access/principal.ts';
import type { LiveCatalog } from '../tools/live-catalog.ts';
import { type Allowances, trustErrors } from './trust.ts';

export interface Submission {
  readonly source: string | Uint8Array;
  /** Asks that the document count as one of the operator's own files. */
  readonly trusted?: boolean | undefined;
}

/** Decides whether a document may run: its form, what it asks for, and the live tools that it calls. */
export class WorkflowChecker {
  readonly #catalog: LiveCatalog;
  readonly #limits: DocumentLimits;
  readonly #allow: Allowances;
  readonly #compiled = new LRUCache<string, Compilation>({
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: (_, source) => source.length + 1000,
  });

  constructor(catalog: LiveCatalog, limits: DocumentLimits, allow: Allowances) {
    this.#catalog = catalog;
    this.#limits = limits;
    this.#allow = allow;
  }

  async accept(principal: Principal, submission: Submission): Promise<Compilation & { plan: Plan }> {
    const checked = await this.#check(principal, submission, false);
    if (checked.plan) return { ...checked, plan: checked.plan };
    throw invalidWorkflow(checked);
  }

  async validate(principal: Principal, submission: Submission): Promise<Findings & { valid: boolean }> {
    requireScope(principal, 'read', 'write');
    const { errors, warnings } = await this.#check(principal, submission, true);
    return { valid: errors.length === 0, errors, warnings };
  }

  async #check(principal: Principal, { source, trusted }: Submission, fresh: boolean): Promise<Compilation> {
    if (trusted && !principal.isOperator) {
      throw new BelayError('forbidden', 'Only the first admin key (BELAY_ADMIN_KEY) may mark a workflow as trusted.');
    }
    const compiled = this.#compile(source, trusted === true);
    if (!compiled.plan) return compiled;
    const refused = this.#trustErrors(compiled.plan, compiled.source);
    if (refused.length > 0) return { ...compiled, plan: null, errors: refused };
    const { errors, warnings } = await this.#checkTools(principal.namespace, compiled.plan, fresh);
    return {
      ...compiled,
      plan: errors.length > 0 ? null : compiled.plan,
      errors,
      warnings: [...compiled.warnings, ...warnings],
    };
  }

  /** A stored workflow is checked again for each run, since its tools and the settings may have changed. */
  async acceptStored(namespace: string, plan: Plan): Promise<void> {
    const refused = this.#trustErrors(plan, '');
    const errors = refused.length > 0 ? refused : (await this.#checkTools(namespace, plan, false)).errors;
    if (errors.length > 0) throw invalidWorkflow({ errors });
  }

  /** A remembered tool list may pass a plan, but only a fresh one may refuse it. */
  async #checkTools(namespace: string, plan: Plan, fresh: boolean): Promise<Findings> {
    const services = this.#catalog.services(namespace);
    const catalog = await this.#catalog.catalog(namespace, serversUsed(plan, services), fresh);
    const findings = checkTools(plan, catalog, undefined, services);
    return fresh || findings.errors.length === 0 ? findings : this.#checkTools(namespace, plan, true);
  }

  #trustErrors(plan: Plan, source: string): Diagnostic[] {
    return trustErrors(plan, source, this.#allow, (server) => this.#catalog.isConfigured(server));
  }

  #compile(source: string | Uint8Array, trusted: boolean): Compilation {
    const key = typeof source === 'string' ? `${Number(trusted)}${source}` : undefined;
    const known = key === undefined ? undefined : this.#compiled.get(key);
    if (known) return known;
    const written = compileWorkflow(source, { limits: this.#limits });
    const compiled: Compilation =
      trusted && written.plan ? { ...written, plan: { ...written.plan, trusted } } : written;
    if (key !== undefined) this.#compiled.set(key, compiled);
    return compiled;
  }
}

function invalidWorkflow({ errors }: Pick<Findings, 'errors'>): BelayError {
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  return new BelayError('invalid_workflow', `${errors[0]?.message ?? 'The workflow is not valid.'}${more}`, {
    diagnostics: errors,
  });
}
