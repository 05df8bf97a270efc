import { readFile, stat } from 'node:fs/promises';
import { relative } from 'node:path';
import { Infrastructure, isOffLimits } from '@belay/platform';
import { findUnfiledTriggers, PlanCache, Registry } from '@belay/runtime';
import { BelayError, compileWorkflow, formatDiagnostic, isWorkflowFileName, messageOf } from '@belay/workflow-model';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type FSWatcher, watch } from 'chokidar';

/** An editor saves in several writes, and a checkout changes many files. */
const SETTLE_MS = 150;
const RETRY_MS = 2000;

/** Publishes the files of the `workflows` folders, at start and when they change. A broken one changes nothing. */
@Injectable()
export class FolderPublisher implements OnApplicationBootstrap, OnModuleDestroy {
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;
  #publishing: Promise<void> = Promise.resolve();
  readonly #changed = new Set<string>();
  /** The id that each file last had, published or not. The first file with an id owns it. */
  readonly #ids = new Map<string, string>();
  #unfiled: readonly string[] = [];

  constructor(
    private readonly infrastructure: Infrastructure,
    private readonly registry: Registry,
    private readonly plans: PlanCache,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { settings, logger } = this.infrastructure;
    const { workflows: folders } = settings;
    if (folders.length === 0) return;
    for (const folder of folders)
      await stat(folder).catch(() => logger.warn({ folder }, 'A workflows folder does not exist yet'));
    const watcher = watch(folders, { ignored: (path) => isOffLimits(path, settings) });
    this.#watcher = watcher;
    watcher.on('error', (error) =>
      logger.warn({ reason: messageOf(error) }, 'The workflows folders cannot be watched'),
    );
    watcher.on('all', (event, file) => {
      if (event.endsWith('Dir') || !isWorkflowFileName(file)) return;
      if (event === 'unlink') this.#forget(file);
      else this.#changed.add(file);
      this.#publishAfter(SETTLE_MS);
    });
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    await this.#publishChanged();
  }

  async onModuleDestroy(): Promise<void> {
    await this.#watcher?.close();
    await this.#publishing;
    clearTimeout(this.#timer);
  }

  /** The workflow stays registered. Another file with its id, as after a rename, may take it over. */
  #forget(file: string): void {
    const id = this.#ids.get(file);
    this.#ids.delete(file);
    this.#changed.delete(file);
    for (const [other, otherId] of this.#ids) if (otherId === id) this.#changed.add(other);
  }

  #publishAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#publishChanged(), ms);
  }

  #publishChanged(): Promise<void> {
    this.#publishing = this.#publishing.then(async () => {
      for (const file of [...this.#changed].toSorted()) {
        if (this.#changed.delete(file)) await this.#publish(file).catch((error) => this.#report(file, error));
      }
      await this.#warnOfUnfiled().catch((error) =>
        this.infrastructure.logger.debug({ reason: messageOf(error) }, 'Workflows with no file were not looked for'),
      );
    });
    return this.#publishing;
  }

  /** A file that is given another name or id leaves its old workflow behind, and both would then fire. */
  async #warnOfUnfiled(): Promise<void> {
    const { stores, logger, ownRuns } = this.infrastructure;
    if (ownRuns) return;
    const known = this.#unfiled;
    this.#unfiled = await findUnfiledTriggers(stores.workflows, this.plans, new Set(this.#ids.values()));
    for (const id of this.#unfiled.filter((unfiled) => !known.includes(unfiled))) {
      const message = `No file publishes the workflow ${id} now, but its triggers still fire. To end them: belay workflows delete ${id}`;
      logger.warn({ workflow_id: id }, message);
    }
  }

  async #publish(path: string): Promise<void> {
    const { settings, logger } = this.infrastructure;
    const file = relative('.', path);
    const limits = settings.limits.document;
    if ((await stat(path)).size > limits.bytes)
      throw new Error(`It is larger than ${limits.bytes} bytes (limits.document_size).`);
    const { plan, source, definition, errors, warnings } = compileWorkflow(await readFile(path), { file, limits });
    if (!plan) throw new Error(errors.map((error) => formatDiagnostic(error, 'error', source)).join('\n'));
    this.#ids.set(path, plan.id);
    const [owner = path] = [...this.#ids].find(([, id]) => id === plan.id) ?? [];
    if (owner !== path)
      throw new Error(`${relative('.', owner)} has the same id, "${plan.id}". Give one of them another.`);
    const { workflow, outcome, edited } = await this.registry.publishFile(plan, source, definition);
    if (edited) {
      const fate = outcome === 'unchanged' ? `That stands until ${file} changes` : `${file} now replaces that`;
      logger.warn({ file }, `The workflow ${workflow.id} was changed or deleted through the API. ${fate}.`);
    }
    if (outcome === 'unchanged') return;
    logger.info({ file, revision: workflow.revision }, `Published the workflow ${workflow.id}`);
    for (const warning of warnings) logger.warn({ file }, formatDiagnostic(warning, 'warning'));
  }

  #report(path: string, error: unknown): void {
    const file = relative('.', path);
    this.infrastructure.logger.error(
      { file },
      `${file} was not published, and its last good revision stays.\n${messageOf(error)}`,
    );
    if (!(error instanceof BelayError && error.code === 'database_unavailable')) return;
    this.#changed.add(path);
    this.#publishAfter(RETRY_MS);
  }
}
