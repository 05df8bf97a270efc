// The runtime knows nothing of Nest, so its use cases become providers here. The apps of one process share each instance.

import { Authenticator, Encryption } from '@belay/auth';
import {
  AgentCards,
  AuditLog,
  AuditStore,
  CallableWorkflows,
  checkPrices,
  DocumentWork,
  Idempotency,
  IdempotencyStore,
  ItemStore,
  KeyStore,
  Launcher,
  LiveBus,
  LiveCatalog,
  liveHead,
  PlanCache,
  policiesOf,
  Registry,
  RunStore,
  Runs,
  RunWatcher,
  SecretGuard,
  ServedAgents,
  Servers,
  Signals,
  SkillRuns,
  Telemetry,
  ToolRelay,
  WorkflowChecker,
  WorkflowStore,
  WorkItems,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { Module } from '@nestjs/common';
import { createAuthenticator } from '../serving/access.ts';
import { OpenRequests } from '../serving/open-requests.ts';
import { PublicUrl } from './process-facts.ts';
import { provide } from './provide.ts';

const registry = [
  provide(LiveCatalog, { relay: ToolRelay, settings: Settings }, ({ relay, settings }) => {
    const catalog = new LiveCatalog(relay, settings);
    relay.onAnnounced((change) => catalog.noteChange(change));
    return catalog;
  }),
  provide(Servers, { catalog: LiveCatalog }, ({ catalog }) => new Servers(catalog)),
  provide(
    SecretGuard,
    { settings: Settings },
    ({ settings }) => new SecretGuard([...settings.secrets, settings.adminKey ?? '']),
  ),
  provide(Idempotency, { store: IdempotencyStore }, ({ store }) => new Idempotency(store)),
  provide(
    WorkflowChecker,
    {
      catalog: LiveCatalog,
      settings: Settings,
      secrets: SecretGuard,
      documents: DocumentWork,
      store: WorkflowStore,
      plans: PlanCache,
    },
    ({ catalog, settings, secrets, documents, store, plans }) =>
      new WorkflowChecker(catalog, settings.limits.document, settings.allow, secrets, documents, (namespace, plan) =>
        checkPrices(plan, settings, async (id) => {
          const head = await liveHead(store, { namespace, id });
          return head && (await plans.forNewRun(namespace, head.planHash)).plan;
        }),
      ),
  ),
  provide(
    Registry,
    {
      store: WorkflowStore,
      plans: PlanCache,
      checker: WorkflowChecker,
      idempotency: Idempotency,
      documents: DocumentWork,
    },
    ({ store, plans, checker, idempotency, documents }) => new Registry(store, plans, checker, idempotency, documents),
  ),
  provide(
    CallableWorkflows,
    { store: WorkflowStore, workflows: Registry, plans: PlanCache },
    ({ store, workflows, plans }) => new CallableWorkflows(store, workflows, plans),
  ),
  provide(
    ServedAgents,
    { settings: Settings, callables: CallableWorkflows, cards: AgentCards, publicUrl: PublicUrl },
    ({ settings, callables, cards, publicUrl }) => new ServedAgents(settings.agents, callables, cards, publicUrl.get),
  ),
];

/** Checking, publishing and listing workflows. A worker needs these too, for the skills. */
@Module({ providers: registry, exports: registry })
export class RegistryModule {}

const serving = [
  OpenRequests,
  provide(AuditLog, { store: AuditStore }, ({ store }) => new AuditLog(store)),
  provide(Authenticator, { settings: Settings, keys: KeyStore }, ({ settings, keys }) =>
    createAuthenticator(settings, keys),
  ),
  provide(RunWatcher, { bus: LiveBus }, ({ bus }) => new RunWatcher(bus)),
  provide(
    Runs,
    { store: RunStore, plans: PlanCache, signals: Signals, watcher: RunWatcher, idempotency: Idempotency },
    ({ store, plans, signals, watcher, idempotency }) => new Runs(store, plans, signals, watcher, idempotency),
  ),
  provide(
    Launcher,
    {
      store: RunStore,
      plans: PlanCache,
      checker: WorkflowChecker,
      registry: Registry,
      idempotency: Idempotency,
      secrets: SecretGuard,
      signals: Signals,
      runs: Runs,
      audit: AuditLog,
      telemetry: Telemetry,
      settings: Settings,
    },
    ({ settings, ...needs }) =>
      new Launcher({ ...needs, policies: policiesOf(settings), inputBytes: settings.limits.inputBytes }),
  ),
  provide(
    WorkItems,
    {
      items: ItemStore,
      runs: RunStore,
      signals: Signals,
      catalog: LiveCatalog,
      idempotency: Idempotency,
      secrets: SecretGuard,
      settings: Settings,
      publicUrl: PublicUrl,
      encryption: Encryption,
    },
    ({ items, runs, signals, catalog, idempotency, secrets, settings, publicUrl, encryption }) =>
      new WorkItems(
        { items, runs },
        signals,
        catalog,
        idempotency,
        secrets,
        settings.limits.inputBytes,
        publicUrl.get,
        encryption,
      ),
  ),
  provide(
    SkillRuns,
    {
      plans: PlanCache,
      launcher: Launcher,
      callables: CallableWorkflows,
      secrets: SecretGuard,
      telemetry: Telemetry,
      settings: Settings,
    },
    ({ settings, ...needs }) => new SkillRuns({ ...needs, inputBytes: settings.limits.inputBytes }),
  ),
];

/** What the apps that take requests share: keys and their limits, and starting, reading and answering runs. */
@Module({ imports: [RegistryModule], providers: serving, exports: [RegistryModule, ...serving] })
export class ServingModule {}
