import {
  type CallPolicy,
  findReconcileRule,
  gateOfServices,
  isAnnotatedSafe,
  policyWith,
  targetName,
} from '@belay/engine';
import { type CallTarget, type JsonObject, type ReconcileRule, readGate, toReconcileRule } from '@belay/workflow-model';
import type { Lock } from '@belay/workflow-model/lock';
import type { TestCase } from '../file/test-case.ts';
import type { CaseSettings } from './settings.ts';

const ANY_ARGUMENTS = { type: 'object' };

/** What the servers would say about their tools, pieced together from the case, the lock and the settings. */
export class KnownTools {
  readonly #facts: TestCase['tools'];
  readonly #settings: CaseSettings;
  readonly #locked: ReadonlyMap<string, Lock['servers'][string]>;

  constructor(facts: TestCase['tools'], settings: CaseSettings, lock?: Lock) {
    this.#facts = facts;
    this.#settings = settings;
    this.#locked = new Map(Object.entries(lock?.servers ?? {}));
  }

  /** The call's policy. A case's `tools` can add to the settings, but cannot remove an approval that they require. */
  policy(target: CallTarget, isProbe = false): CallPolicy {
    const policy = this.#statedPolicy(target, isProbe);
    return this.reconcileRule(target) ? { ...policy, repeatable: false, reconciles: true } : policy;
  }

  reconcileRule(target: CallTarget): ReconcileRule | undefined {
    const written = this.#facts.get(targetName(target))?.reconcile;
    return written ? toReconcileRule(written) : findReconcileRule(this.#settings, target);
  }

  #statedPolicy(target: CallTarget, isProbe: boolean): CallPolicy {
    const { servers, services } = this.#settings;
    const { requires_approval: gate, repeatable, idempotent } = this.#facts.get(targetName(target)) ?? {};
    const own = (policy: CallPolicy) =>
      policyWith(
        { ...policy, ...(idempotent !== undefined && { annotatedSafe: idempotent }) },
        { ...readGate(gate), repeatable },
      );
    const onServer = (server: string, tool: string) =>
      policyWith(
        own({
          annotatedSafe: this.#isSafe(server, tool, isProbe),
          ...gateOfServices(services, target),
        }),
        servers.get(server)?.tools.get(tool),
      );
    switch (target.kind) {
      case 'tool':
        return onServer(target.server, target.tool);
      case 'service': {
        const service = services.get(target.service);
        const server = service ? service.server : target.service;
        const below = server === undefined ? own({}) : onServer(server, target.method);
        return policyWith(below, service?.methods.get(target.method));
      }
      case 'a2a':
      case 'handoff':
        return policyWith(own({}), this.#settings.agents.get(target.agent));
      case 'search':
        return { annotatedSafe: true };
      case 'skill':
      case 'workflow':
      case 'model':
      case 'moderation':
      case 'tool_lookup':
        return { repeatable: true };
    }
  }

  /** The tool's input schema, without the idempotency argument, which Belay fills in. */
  inputSchema(server: string, tool: string): JsonObject {
    const schema = this.#facts.get(`${server}.${tool}`)?.input_schema ?? this.#listed(server, tool)?.inputSchema;
    const supplied = this.#settings.servers.get(server)?.tools.get(tool)?.idempotencyArgument;
    if (!Array.isArray(schema?.required)) return schema ?? ANY_ARGUMENTS;
    return { ...schema, required: schema.required.filter((name) => name !== supplied) };
  }

  /**
   * The server and tool for a guide's name such as `pkg-function`. A tool that is described somewhere is preferred to a
   * guess from the name.
   */
  find(name: string): { server: string; tool: string } {
    const described = [...this.#facts.keys()].map((key) => key.slice(0, Math.max(0, key.indexOf('.'))));
    const servers = [...new Set([...described, ...this.#locked.keys(), ...this.#settings.servers.keys()])];
    const byPrefix = servers
      .filter((server) => name.startsWith(`${server}-`))
      .toSorted((a, b) => b.length - a.length)
      .map((server) => ({ server, tool: name.slice(server.length + 1) }));
    const candidates = [...byPrefix, ...servers.map((server) => ({ server, tool: name }))];
    const hyphen = name.indexOf('-');
    const guess = { server: hyphen > 0 ? name.slice(0, hyphen) : 'server', tool: name.slice(hyphen + 1) };
    return candidates.find(({ server, tool }) => this.#isDescribed(server, tool)) ?? byPrefix[0] ?? guess;
  }

  #isDescribed(server: string, tool: string): boolean {
    const isSet = this.#settings.servers.get(server)?.tools.has(tool) === true;
    return isSet || this.#facts.has(`${server}.${tool}`) || this.#listed(server, tool) !== undefined;
  }

  #isSafe(server: string, tool: string, isProbe: boolean): boolean {
    const configured = this.#settings.servers.get(server);
    const verb = configured?.tools.get(tool)?.request?.verb;
    // With no lock to say otherwise, a probe is taken for the read-only tool that it must be.
    if (isProbe && verb === undefined && !this.#listed(server, tool)) return true;
    if (!configured) return server === 'file_tools' || server === 'agent';
    if (verb !== undefined) return verb === 'GET' || verb === 'HEAD';
    return isAnnotatedSafe(this.#listed(server, tool)?.annotations, configured.trustAnnotations ?? true);
  }

  #listed(server: string, tool: string) {
    const tools = this.#locked.get(server)?.tools ?? {};
    return Object.hasOwn(tools, tool) ? tools[tool] : undefined;
  }
}
