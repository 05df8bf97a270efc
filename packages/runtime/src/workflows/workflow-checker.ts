import {
  BelayError,
  checkPeers,
  checkTools,
  completeCatalog,
  type Diagnostic,
  type DocumentLimits,
  type Findings,
  type Plan,
  serversUsed,
  type ToolCatalog,
  toolsWanted,
} from '@belay/workflow-model';
import { mergeFindings } from '@belay/workflow-model/lock';
import { LRUCache } from 'lru-cache';
import { type Principal, requireScope } from '../access/principal.ts';
import { userOf } from '../access/user.ts';
import type { CompiledDocument } from '../documents/document-jobs.ts';
import type { DocumentWork } from '../documents/document-work.ts';
import type { SecretGuard } from '../secrets.ts';
import { BRIEF_WAIT_MS, type ListingOptions, type LiveCatalog } from '../tools/live-catalog.ts';
import { type Allowances, trustErrors } from './trust.ts';

export interface Submission {
  readonly source: string | Uint8Array;
  /** Asks that the document count as one of the operator's own files. */
  readonly trusted?: boolean | undefined;
}

/**
 * Extra checks that only validation makes. A launch is never refused over a tool's schema, since the schema may be
 * wrong.
 */
interface Depth {
  readonly strict?: boolean;
  /** The document, if its arguments and references are to be checked against the tools' schemas. */
  readonly source?: Submission['source'];
}

/** What a check found. Only validation gives `advice`, and only if it has any for a valid workflow. */
type Advised = {
  readonly advice?: readonly Diagnostic[] | undefined;
};

type PriceCheck = (namespace: string, plan: Plan) => Promise<readonly Diagnostic[]>;

/** Validation waits longer than a launch does, so that a server which is still starting gets checked too. */
const VALIDATION: ListingOptions = { fresh: true, waitMs: 10_000 };
const ACCEPTANCE: ListingOptions = { fresh: false, waitMs: BRIEF_WAIT_MS };

/** Decides whether a document may run: its form, what it asks for, and the live tools that it calls. */
export class WorkflowChecker {
  readonly #catalog: LiveCatalog;
  readonly #limits: DocumentLimits;
  readonly #allow: Allowances;
  readonly #secrets: SecretGuard;
  readonly #documents: DocumentWork;
  readonly #checkPrices: PriceCheck | undefined;
  readonly #compiled = new LRUCache<string, CompiledDocument>({
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: (_, source) => source.length + 1000,
  });

  constructor(
    catalog: LiveCatalog,
    limits: DocumentLimits,
    allow: Allowances,
    secrets: SecretGuard,
    documents: DocumentWork,
    checkPrices?: PriceCheck,
  ) {
    this.#checkPrices = checkPrices;
    this.#catalog = catalog;
    this.#limits = limits;
    this.#allow = allow;
    this.#secrets = secrets;
    this.#documents = documents;
  }

  async accept(principal: Principal, submission: Submission): Promise<CompiledDocument & { plan: Plan }> {
    const checked = await this.#check(principal, submission, ACCEPTANCE);
    if (checked.plan) return { ...checked, plan: checked.plan };
    throw invalidWorkflow(checked);
  }

  async validate(
    principal: Principal,
    submission: Submission,
    strict = false,
  ): Promise<Findings & Advised & { valid: boolean }> {
    requireScope(principal, 'read', 'write');
    const { source } = submission;
    const { errors, warnings, advice } = await this.#check(principal, submission, VALIDATION, { strict, source });
    return { valid: errors.length === 0, errors, warnings, ...(advice && { advice }) };
  }

  /** As `validate`, with the plan if there is one. */
  build(principal: Principal, submission: Submission): Promise<CompiledDocument & Advised> {
    requireScope(principal, 'read', 'write');
    return this.#check(principal, submission, VALIDATION);
  }

  /**
   * Searches both the source and the parsed definition. Escapes can hide a secret in the source, and a secret in a
   * comment is missing from the definition.
   */
  refuseSecrets(source: string, definitionText = ''): void {
    this.#secrets.check('The workflow', source, definitionText);
  }

  async #check(
    principal: Principal,
    { source, trusted }: Submission,
    listingOptions: ListingOptions,
    depth: Depth = {},
  ): Promise<CompiledDocument & Advised> {
    if (trusted && !principal.isOperator) {
      throw new BelayError('forbidden', 'Only the first admin key (BELAY_ADMIN_KEY) may mark a workflow as trusted.');
    }
    const compiled = await this.#compile(principal.namespace, source, trusted === true, depth.strict === true);
    const built = compiled.plan ?? compiled.draft;
    if (!built) return compiled;
    const tools = await this.#checkTools(
      principal.namespace,
      built,
      { ...listingOptions, user: userOf(principal) },
      depth,
    );
    const trust = { errors: await this.#settingsErrors(principal.namespace, built, compiled.source), warnings: [] };
    const { errors, warnings } = mergeFindings(compiled, trust, tools);
    const isAdvised = listingOptions === VALIDATION && errors.length === 0;
    const advice = isAdvised ? this.#catalog.advise(principal.namespace, built, tools.catalog) : [];
    const plan = errors.length > 0 ? null : compiled.plan;
    return { ...compiled, plan, errors, warnings, ...(advice.length > 0 && { advice }) };
  }

  /** A stored workflow is checked again for each run, since its tools and the settings may have changed. */
  async acceptStored(namespace: string, plan: Plan, user?: string): Promise<readonly Diagnostic[]> {
    const tools = await this.#checkTools(namespace, plan, user === undefined ? ACCEPTANCE : { ...ACCEPTANCE, user });
    const { errors } = mergeFindings({ errors: await this.#settingsErrors(namespace, plan, ''), warnings: [] }, tools);
    if (errors.length > 0) throw invalidWorkflow({ errors });
    return tools.warnings;
  }

  /** The cached tool lists may be out of date, so if they give errors, the check is repeated with fresh ones. */
  async #checkTools(
    namespace: string,
    plan: Plan,
    listingOptions: ListingOptions,
    depth: Depth = {},
  ): Promise<Findings & { catalog: ToolCatalog }> {
    const { strict, source } = depth;
    const services = this.#catalog.services(namespace);
    const optionsFor = (server: string) => ({ ...listingOptions, wanted: toolsWanted([plan], server, services) });
    const catalog = await completeCatalog(
      plan.toolNames?.map(({ name }) => name) ?? [],
      await this.#catalog.catalog(namespace, serversUsed(plan, services), optionsFor),
      (server) => this.#catalog.server(namespace, server, optionsFor(server)),
    );
    const findings = checkTools(plan, catalog, undefined, services, strict);
    if (source !== undefined && [...catalog.values()].some(({ status }) => status === 'up')) {
      const job = { source, limits: this.#limits, catalog, services, strict };
      return { ...mergeFindings(findings, await this.#documents.run(namespace, 'checkSchemas', job)), catalog };
    }
    if (listingOptions.fresh || findings.errors.length === 0) return { ...findings, catalog };
    return this.#checkTools(namespace, plan, { ...listingOptions, fresh: true }, depth);
  }

  async #settingsErrors(namespace: string, plan: Plan, source: string): Promise<Diagnostic[]> {
    const refused = trustErrors(namespace, plan, source, this.#allow, (server) => this.#catalog.isConfigured(server));
    const errors = plan.peers ? [...refused, ...checkPeers(plan, this.#catalog.agents(namespace))] : refused;
    return plan.budget && this.#checkPrices ? [...errors, ...(await this.#checkPrices(namespace, plan))] : errors;
  }

  async #compile(
    namespace: string,
    source: Submission['source'],
    trusted: boolean,
    strict: boolean,
  ): Promise<CompiledDocument> {
    const key = typeof source === 'string' ? `${Number(trusted)}${Number(strict)}${source}` : undefined;
    const known = key === undefined ? undefined : this.#compiled.get(key);
    if (known) return known;
    const written = await this.#documents.run(namespace, 'compile', { source, limits: this.#limits, strict });
    this.refuseSecrets(written.source, written.definitionText);
    const { plan, draft } = written;
    const compiled: CompiledDocument = trusted
      ? { ...written, plan: plan && { ...plan, trusted }, ...(draft && { draft: { ...draft, trusted } }) }
      : written;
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
