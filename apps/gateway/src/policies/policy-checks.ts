import { gateOfServices, type PolicyCaller, policiesOf, SEARCH_NAME } from '@belay/engine';
import {
  BRIEF_WAIT_MS,
  DEFAULT_NAMESPACE,
  everyItem,
  isReservedName,
  KeyStore,
  LiveCatalog,
  Logger,
  OPERATOR,
  PlanCache,
  type PolicyCheck,
  type PolicyList,
  type PolicyQuestion,
  type Principal,
  pageOf,
  Registry,
  requireScope,
  unmatchedInToolset,
  unmatchedPatterns,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import {
  type ApprovalRule,
  BelayError,
  type CallTarget,
  checkInput,
  isJsonObject,
  type JsonObject,
  messageOf,
} from '@belay/workflow-model';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

/** By then the workers listen and the workflows folders are published, and most short commands have ended. */
const WARN_AFTER_MS = 1500;

/** Lists the policies, says what they would do to a call, and warns of their and the toolsets' patterns that match nothing. */
@Injectable()
export class PolicyChecks implements OnApplicationBootstrap, OnModuleDestroy {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly catalog: LiveCatalog,
    private readonly registry: Registry,
    private readonly plans: PlanCache,
    private readonly keys: KeyStore,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const { settings } = this;
    if (settings.policies.length === 0 && settings.toolsets.size === 0) return;
    const warn = async () => {
      const found = await Promise.all([
        this.#warnings(DEFAULT_NAMESPACE, 60_000),
        ...[...settings.toolsets.values()].map((toolset) =>
          unmatchedInToolset(settings, toolset, this.#knownNames(toolset.namespace, 60_000)),
        ),
      ]);
      for (const warning of found.flat()) if (this.#timer) this.logger.warn({}, warning);
    };
    const giveUp = (error: unknown) => this.logger.debug({ reason: messageOf(error) }, 'The policies were not checked');
    this.#timer = setTimeout(() => void warn().catch(giveUp), WARN_AFTER_MS).unref();
  }

  onModuleDestroy(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async list(principal: Principal): Promise<PolicyList> {
    requireRightToSee(principal);
    const policies = this.settings.policies.map(({ name, tools, when = null, deny = null, approval }) => ({
      name,
      tools: [...tools],
      when,
      deny,
      approval: approval ? viewApproval(approval) : null,
    }));
    return { policies, warnings: await this.#warnings(DEFAULT_NAMESPACE) };
  }

  async check(principal: Principal, question: PolicyQuestion): Promise<PolicyCheck> {
    requireRightToSee(principal);
    const { tool, arguments: given = {}, namespace = DEFAULT_NAMESPACE } = question;
    if (!isJsonObject(given)) throw new BelayError('invalid_request', 'The arguments must be a JSON object.');
    const target = this.#targetOf(tool);
    const [warnings, final] = await Promise.all([this.#warnings(namespace), this.#finalCall(target, given, namespace)]);
    const found = await this.#callers(principal, question, namespace);
    const callers = found.length > 0 ? found : [{ name: question.as ?? '', roles: [] }];
    if (found.length === 0)
      warnings.push(`No key is named "${question.as}", so the caller has no roles. To try some, name them.`);
    if (final.isUnknown) warnings.push(`${tool} is not a known tool.`);
    const call = { target, ...final, callers, namespace, idempotencyKey: 'run/step' };
    const { denied, approvals = [] } = policiesOf(this.settings)?.judge(call) ?? {};
    const shown = {
      approvals: approvals.map((rule) => ({ policy: rule.policy ?? '', ...viewApproval(rule) })),
      callers: callers.map(({ name, roles }) => ({ name, roles: [...roles], namespace })),
      warnings,
    };
    if (denied) return { verdict: 'denied', rules: [denied.policy], message: denied.message, ...shown };
    const reasons = approvals.map(describeApproval);
    if (this.#isGated(target)) reasons.push('It has requires_approval in belay.yaml.');
    const rules = shown.approvals.map(({ policy }) => policy);
    if (reasons.length > 0) return { verdict: 'approval', rules, message: reasons.join(' '), ...shown };
    return { verdict: 'allowed', rules, message: 'No policy applies to this call.', ...shown };
  }

  #targetOf(name: string): CallTarget {
    const { servers, services } = this.settings;
    if (name === SEARCH_NAME) return { kind: 'search' };
    if (name.startsWith('a2a:')) return { kind: 'a2a', agent: name.slice('a2a:'.length) };
    if (name.startsWith('workflow:')) return { kind: 'workflow', workflow: name.slice('workflow:'.length) };
    const holder =
      [...services.keys(), ...servers.keys()].find((known) => name.startsWith(`${known}.`)) ??
      /^([^.]+)\../s.exec(name)?.[1];
    if (holder !== undefined) return { kind: 'service', service: holder, method: name.slice(holder.length + 1) };
    const message = `${JSON.stringify(name)} names no tool. Write server.tool, Service.method, a2a:NAME or workflow:ID.`;
    throw new BelayError('invalid_request', message);
  }

  /** What a worker would learn as it prepares the call: a workflow's defaults, or a tool's schema. */
  async #finalCall(target: CallTarget, given: JsonObject, namespace: string) {
    const plain: { arguments: JsonObject; schema?: JsonObject; isUnknown?: boolean } = { arguments: given };
    if (target.kind === 'a2a') return { ...plain, isUnknown: !this.settings.agents.has(target.agent) };
    if (target.kind === 'workflow') {
      const head = await this.registry.current({ namespace, id: target.workflow }).catch((error: unknown) => {
        if (!(error instanceof BelayError && error.code === 'not_found')) throw error;
      });
      const checked = head && checkInput(await this.plans.read(namespace, head.planHash), given);
      return { ...plain, ...(checked?.ok && { arguments: checked.input }), isUnknown: !head };
    }
    const server = this.#serverOf(target);
    if (target.kind !== 'service' || server === undefined) return plain;
    if (!this.catalog.serverNames(namespace).includes(server)) return { ...plain, isUnknown: true };
    const listing = await this.catalog.tools(namespace, server, {
      fresh: false,
      waitMs: BRIEF_WAIT_MS,
      wanted: [target.method],
    });
    if (listing.status !== 'up' || listing.tools.length === 0) return plain;
    const listed = listing.tools.find(({ name }) => name === target.method);
    return { ...plain, schema: listed?.inputSchema, isUnknown: !listed };
  }

  #serverOf(target: CallTarget): string | undefined {
    if (target.kind !== 'service') return undefined;
    const service = this.settings.services.get(target.service);
    return service?.kind === 'module' ? undefined : (service?.server ?? target.service);
  }

  #isGated(target: CallTarget): boolean {
    const { servers, services, agents } = this.settings;
    if (target.kind === 'a2a') return Boolean(agents.get(target.agent)?.requiresApproval);
    if (target.kind !== 'service') return false;
    const layers = [services.get(target.service)?.methods, servers.get(this.#serverOf(target) ?? '')?.tools];
    return (
      gateOfServices(services, target) !== undefined ||
      layers.some((tools) => tools?.get(target.method)?.requiresApproval)
    );
  }

  /** Several keys may have one name and different roles. The call is then judged for each. */
  async #callers(
    principal: Principal,
    { as: name, roles }: PolicyQuestion,
    namespace: string,
  ): Promise<PolicyCaller[]> {
    if (name === undefined || roles) return [{ name: name ?? principal.name, roles: roles ?? principal.roles }];
    if (isReservedName(name)) return [{ name, roles: [] }];
    const found: PolicyCaller[] = [];
    const keys = everyItem(async (page) =>
      pageOf(await this.keys.list(namespace, { ...page, limit: page.limit + 1 }), page.limit, ({ id }) => id),
    );
    for await (const key of keys) if (key.name === name) found.push({ name, roles: key.roles });
    return found;
  }

  #warnings(namespace: string, waitMs = 3 * BRIEF_WAIT_MS): Promise<string[]> {
    return unmatchedPatterns(this.settings, this.#knownNames(namespace, waitMs));
  }

  #knownNames(namespace: string, waitMs: number) {
    const { catalog, registry, settings } = this;
    return {
      async tools(server: string) {
        const [admitted = namespace] = settings.servers.get(server)?.namespaces ?? [];
        const listing = await catalog.tools(admitted, server, { fresh: false, waitMs, wanted: [] });
        return listing.status === 'up' ? listing.tools.map(({ name }) => name) : undefined;
      },
      async workflows() {
        const ids: string[] = [];
        for await (const { id } of everyItem((page) => registry.list({ ...OPERATOR, namespace }, page))) ids.push(id);
        return ids;
      },
    };
  }
}

/** Policies name the servers and roles of every namespace. */
function requireRightToSee(principal: Principal): void {
  requireScope(principal, 'admin');
  if (principal.namespace !== DEFAULT_NAMESPACE)
    throw new BelayError('forbidden', 'Only an admin of the default namespace may see the policies.');
}

function viewApproval({ approvers, count = 1, excludeRequester, remindMs, timeoutMs }: ApprovalRule) {
  return {
    approvers: approvers ? [...approvers] : null,
    count,
    exclude_requester: excludeRequester === true,
    remind_ms: remindMs ?? null,
    timeout_ms: timeoutMs ?? null,
  };
}

function describeApproval({ policy, approvers, count = 1, excludeRequester }: ApprovalRule): string {
  const from = approvers ? ` from ${approvers.join(' or ')}` : '';
  return `The policy "${policy}" asks for ${count === 1 ? 'an approval' : `${count} approvals`}${from}${excludeRequester ? ', and the requester may not approve' : ''}.`;
}
