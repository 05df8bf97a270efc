import { Authenticator, limitRequests } from '@belay/auth';
import {
  CallableTools,
  Chats,
  Executions,
  Generation,
  GuideCalls,
  GuideSessions,
  Handoffs,
  KeyRotation,
  Keys,
  Launcher,
  Offerings,
  PlanCache,
  PublishedGuides,
  PushConfigs,
  Quarantine,
  Registry,
  Retries,
  Runs,
  RunTests,
  RunWatcher,
  Servers,
  Signals,
  SkillRuns,
  TaskInbox,
  Tasks,
  Webhooks,
  WorkflowChecker,
  WorkItems,
} from '@belay/runtime';
import type { Provider } from '@nestjs/common';
import { Infrastructure } from '../nest/infrastructure.ts';
import { createAuthenticator } from './create-authenticator.ts';
import { workflowUseCases } from './workflow-use-cases.ts';

const WIRED = Symbol('use cases');
const USE_CASES = [
  GuideCalls,
  Handoffs,
  Authenticator,
  CallableTools,
  Chats,
  Executions,
  Keys,
  Launcher,
  Offerings,
  PublishedGuides,
  Registry,
  Retries,
  Runs,
  RunTests,
  Servers,
  Generation,
  KeyRotation,
  PushConfigs,
  Quarantine,
  TaskInbox,
  Tasks,
  Webhooks,
  WorkflowChecker,
  WorkItems,
];

/** The runtime knows nothing of Nest. Its use cases are wired by hand, and each is then injectable by its class. */
export function useCases(): Provider[] {
  const wire = (infrastructure: Infrastructure, plans: PlanCache, signals: Signals): object[] => {
    const { settings, stores, bus, signingKeys, observer: telemetry } = infrastructure;
    const { limits } = settings;
    const { inputBytes } = limits;
    const { catalog, secrets, idempotency, checker, registry, offerings } = workflowUseCases(infrastructure, plans);
    const watcher = new RunWatcher(bus);
    const runs = new Runs(stores.runs, plans, signals, watcher, idempotency);
    const launcher = new Launcher({
      store: stores.runs,
      plans,
      checker,
      registry,
      idempotency,
      secrets,
      signals,
      runs,
      inputBytes,
      telemetry,
    });
    const workItems = new WorkItems(stores, signals, catalog, idempotency, secrets, inputBytes);
    const skillRuns = new SkillRuns({ plans, launcher, offerings, secrets, inputBytes, telemetry });
    const tasks = new Tasks(stores, signals, watcher);
    const tools = new CallableTools(catalog, settings.servers);
    return [
      tools,
      createAuthenticator(infrastructure),
      new Chats(launcher, catalog, limits.document),
      new Executions({ store: stores.runs, plans, launcher, idempotency, watcher }),
      new GuideCalls({
        sessions: new GuideSessions(stores.guideSessions, stores.runs),
        tools,
        store: stores.runs,
        launcher,
        runs,
        watcher,
        idempotency,
        inputBytes,
      }),
      new PublishedGuides(registry, plans),
      new Keys(stores.keys, idempotency, secrets),
      new Retries({ store: stores.runs, plans, checker, registry, idempotency, signals, runs, telemetry }),
      offerings,
      new RunTests(stores.runs, plans, settings),
      new Servers(catalog),
      new Handoffs(stores, signals, idempotency, settings.agents),
      workItems,
      checker,
      registry,
      runs,
      launcher,
      tasks,
      new TaskInbox({ store: stores.tasks, tasks, skillRuns, workItems, signals, secrets, inputBytes }),
      new PushConfigs(stores.push, tasks, settings.allow.hosts, secrets),
      new Generation({ store: stores.runs, skillRuns, idempotency, signals, runs }),
      new Webhooks({
        workflows: stores.workflows,
        runs: stores.runs,
        plans,
        launcher,
        env: process.env,
        allowed: settings.allow.webhookSecrets,
        count: limitRequests(limits.requestsPerSecond, "This webhook's sender"),
        logger: infrastructure.logger,
      }),
      new Quarantine(stores.quarantine, signals, idempotency),
      new KeyRotation(signingKeys, idempotency),
    ];
  };
  return [
    { provide: WIRED, inject: [Infrastructure, PlanCache, Signals], useFactory: wire },
    ...USE_CASES.map((type) => ({
      provide: type,
      inject: [WIRED],
      useFactory: (wired: object[]) => wired.find((useCase) => useCase instanceof type),
    })),
  ];
}
