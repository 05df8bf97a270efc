import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { type FolderWorkflow, Logger, PlanCache, Registry, WorkflowStore } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { Injectable } from '@nestjs/common';

/** A gateway that has not renewed its report for this long is assumed to be dead. */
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

  /**
   * Reports that this gateway has the workflow's file. Call it before publishing, or another gateway could see a
   * workflow with no file and stop its triggers.
   */
  async announce(id: string): Promise<void> {
    if (!this.#reported?.includes(id)) await this.#report([...(this.#reported ?? []), id]);
  }

  /**
   * Stops the triggers of workflows for which no gateway has a file, and restarts those whose file is back. `ids` are
   * the workflows of this gateway's valid files. `mayHaveFile` says whether a broken or unreadable file may belong to a
   * workflow.
   */
  async settle(ids: readonly string[], mayHaveFile: (workflow: FolderWorkflow) => boolean): Promise<void> {
    const { store, logger } = this;
    const workflows = await store.fromFolders();
    // A broken file keeps running triggers going, but only a valid file restarts stopped ones.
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

  /**
   * Removes this gateway's report at shutdown. That stops no trigger, so schedules keep firing while no gateway is up.
   */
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

/** The workflows that have running triggers but no file on any gateway. */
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
