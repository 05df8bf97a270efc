import { Connectors, checkDefaultModel, createConnectors, Intake } from '@belay/connectors';
import { type App, provide, RegistryModule } from '@belay/platform';
import { VERSION } from '@belay/platform/this-package';
import {
  AccessTokens,
  ConnectionStore,
  Connector,
  KeyRing,
  Logger,
  Mailboxes,
  PlanCache,
  SecretMask,
  ToolRelay,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { TaskStore } from '@belay/store';
import { Module } from '@nestjs/common';
import { ChildRuns } from './children/child-runs.ts';
import { RunWorker } from './driver/run-worker.ts';
import { guardWorkspace } from './guard-workspace.ts';
import { LiveEventsController } from './live-events.controller.ts';
import { PoolPost } from './pools/pool-post.ts';
import { PoolWorker } from './pools/pool-worker.ts';
import { SkillCalls } from './skills/skill-call.ts';
import { WorkerService } from './worker.service.ts';
import { secretsOfWorker, WorkerContext } from './worker-context.ts';

/** A result is copied several times between the network and the database, so those on their way get a small share. */
const resultIntake = provide(
  Intake,
  { settings: Settings },
  ({ settings }) => new Intake(settings.worker.memoryBytes / 8),
);

const connectors = provide(
  Connectors,
  {
    settings: Settings,
    keyRing: KeyRing,
    others: ToolRelay,
    logger: Logger,
    children: ChildRuns,
    skills: SkillCalls,
    intake: Intake,
    store: ConnectionStore,
    mailboxes: Mailboxes,
    tasks: TaskStore,
    secrets: SecretMask,
    plans: PlanCache,
    tokens: AccessTokens,
  },
  ({
    settings,
    keyRing,
    others,
    logger,
    children,
    skills,
    intake,
    store,
    mailboxes,
    tasks,
    secrets,
    plans,
    tokens,
  }) => {
    const { servers, services, workspace, projectDir, allow, models, agents, limits, worker: own } = settings;
    const env = { ...process.env };
    const configured = secretsOfWorker(settings);
    const secretsOf = async (namespace: string, planHash: string | undefined) =>
      planHash === undefined ? configured : configured.forPlan(await plans.read(namespace, planHash), env);
    const created: Connectors = createConnectors({
      servers,
      services,
      workspace,
      projectDir,
      allow,
      models,
      agents,
      env,
      tokens,
      signHandoff: (handoff) => keyRing.signHandoff(handoff),
      saveRelayed: (run, task, remote) =>
        tasks
          .saveProgress(run, JSON.stringify(secrets.value(task)), { ...remote, state: task.state })
          .catch((error: unknown) => logger.warn({ err: error, runId: run.runId }, "A task's progress was not saved")),
      agentTurns: limits.agentTurns,
      toolResultBytes: limits.toolResultBytes,
      resultBytes: limits.resultBytes,
      connectedRuns: own.maxConnectedRuns,
      callers: { store, mailboxes, env, secretsOf },
      onListChanged: (change) => {
        const notice: typeof change.notice = change.notice && JSON.parse(JSON.stringify(secrets.value(change.notice)));
        others.announce({ ...change, notice });
      },
      pools: { served: own.pools, others },
      prepareChild: (target, caller, signal) => children.prepare(target, caller, signal),
      offerChild: (workflow, caller, signal) => children.offer(workflow, caller, signal),
      prepareSkill: (skill, caller) => skills.prepare(skill, caller, created),
      version: VERSION,
      logger,
      intake,
    });
    return created;
  },
);

@Module({
  imports: [RegistryModule],
  controllers: [LiveEventsController],
  providers: [
    resultIntake,
    connectors,
    { provide: Connector, useExisting: Connectors },
    ChildRuns,
    SkillCalls,
    PoolPost,
    WorkerContext,
    RunWorker,
    PoolWorker,
    WorkerService,
  ],
})
class WorkerModule {}

/** For a command that only lists tools or cancels a run, and so needs no model. */
export const lookupWorker: App = { module: WorkerModule, check: guardWorkspace };

export const worker: App = {
  module: WorkerModule,
  holdsLeases: true,
  async check(settings) {
    checkDefaultModel(settings.models);
    await guardWorkspace(settings);
  },
};
