import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { type FolderWorkflow, Logger, PlanCache, Registry, WorkflowStore } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { Injectable } from '@nestjs/common';

/** A gateway that has not renewed its report for this long is taken for dead. */
const REPORT_LIFE_MS = 30_000;

/** Keeps the triggers of a folder's workflow going for as long as any running gateway has its file. */
@Injectable()
export class FolderTriggers {
  readonly #gatewayId = randomUUID();
  #reported: readonly string[] | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly store: WorkflowStore,
    private readonly logger: Logger,
    private readonly registry: Registry,
    private readonly plans: PlanCache,
  ) {}

  /** Before a file is published, or another gateway could find its workflow first and stop it. */
  async announce(id: string): Promise<void> {
    if (!this.#reported?.includes(id)) await this.#report([...(this.#reported ?? []), id]);
  }

  /** `ids` are those of this gateway's sound files. `mayHaveFile` speaks for its broken and unreadable ones. */
  async settle(ids: readonly string[], mayHaveFile: (workflow: FolderWorkflow) => boolean): Promise<void> {
    const { store, logger } = this;
    const workflows = await store.fromFolders();
    // A broken file keeps triggers going, but only a sound one starts them again.
    const kept = workflows.filter(
      (workflow) => !workflow.triggersStopped && !ids.includes(workflow.id) && mayHaveFile(workflow),
    );
    const idsWithFiles = new Set(await this.#report([...ids, ...kept.map(({ id }) => id)]));
    for (const workflow of await findWorkflowsWithoutFile(workflows, this.plans, idsWithFiles)) {
      if (!(await store.stopTriggers(workflow))) continue;
      const message = `No file publishes the workflow ${workflow.id} now, so its triggers are stopped. To start them again, put the file back or register it with belay workflows push.`;
      logger.warn({ workflow_id: workflow.id }, message);
    }
    for (const workflow of workflows.filter(({ id, triggersStopped }) => triggersStopped && ids.includes(id))) {
      if (await this.registry.restartTriggers(workflow))
        logger.info(
          { workflow_id: workflow.id },
          `The file of the workflow ${workflow.id} is back, so its triggers start again`,
        );
    }
  }

  /** Stops no trigger by itself, so schedules go on while no gateway is up. */
  async withdraw(): Promise<void> {
    if (this.#reported) await this.store.withdrawReport(this.#gatewayId);
  }

  async #report(workflowIds: readonly string[]): Promise<string[]> {
    const { store, settings } = this;
    const idsWithFiles = await store.reportFolders({
      gatewayId: this.#gatewayId,
      place: `${hostname()}:${settings.configFile ?? settings.projectDir}`,
      isFirst: this.#reported === undefined,
      workflowIds,
      lifeMs: REPORT_LIFE_MS,
    });
    this.#reported = workflowIds;
    return idsWithFiles;
  }
}

/** The workflows whose triggers still fire, though their ids are not among those that have files. */
async function findWorkflowsWithoutFile(
  workflows: readonly FolderWorkflow[],
  plans: PlanCache,
  idsWithFiles: ReadonlySet<string>,
): Promise<FolderWorkflow[]> {
  const found: FolderWorkflow[] = [];
  for (const workflow of workflows) {
    if (workflow.triggersStopped || idsWithFiles.has(workflow.id)) continue;
    if ((await plans.read(workflow.namespace, workflow.planHash)).triggers?.length) found.push(workflow);
  }
  return found;
}
