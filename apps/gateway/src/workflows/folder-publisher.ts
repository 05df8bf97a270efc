import { readFile, stat } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OwnRuns } from '@belay/platform';
import { DocumentWork, type FolderWorkflow, isOutage, Logger, OPERATOR, Registry } from '@belay/runtime';
import { isOffLimits, Settings } from '@belay/settings';
import { BelayError, errorCode, formatDiagnostic, messageOf } from '@belay/workflow-model';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { type FSWatcher, watch } from 'chokidar';
import { FolderTriggers } from './folder-triggers.ts';
import { isGone, type Scan, scanFolders } from './scan-folders.ts';

/** An editor saves in several writes, so a file is read only once it has been left alone for this long. */
const SETTLE_MS = 150;
/** An editor may save by removing a file and writing it anew, so a file counts as removed only after this long. */
const REMOVED_AFTER_MS = 1000;
/** A watcher misses some changes, such as a folder that is removed and made again. */
const SCAN_EVERY_MS = 3000;
const FIRST_ROUND_TRIES = 5;

interface KnownFile {
  /** The file's version, from the scan, when it was last read. Absent if it must be read again. */
  version?: string;
  /** The id that it last published. No other file may publish under that id. */
  id?: string;
  /**
   * Present if the file's latest text could not be published. `id` is the workflow id in that text, if it could be
   * read.
   */
  fault?: { id?: string; message?: string };
  missingSince?: number;
}

/**
 * Publishes the files in the `workflows` folders, at start and when they change, and stops or restarts their triggers
 * as files go and return. A broken file leaves its last good revision in place. The file watcher only prompts a scan,
 * and all decisions are made from scans.
 */
@Injectable()
export class FolderPublisher implements OnModuleInit, OnModuleDestroy {
  /**
   * Absent when a command such as `belay run` has started its own stack. Its folders may differ from the server's, so
   * it must not stop triggers.
   */
  readonly #triggers: FolderTriggers | undefined;
  readonly #files = new Map<string, KnownFile>();
  #unreadable: Scan['unreadable'] = new Map();
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #round: Promise<void> = Promise.resolve();
  #hasStarted = false;
  #metOutage = false;
  #isStopping = false;

  constructor(
    private readonly settings: Settings,
    private readonly logger: Logger,
    private readonly registry: Registry,
    private readonly documents: DocumentWork,
    triggers: FolderTriggers,
    ownRuns: OwnRuns,
  ) {
    this.#triggers = ownRuns.roots ? undefined : triggers;
  }

  /**
   * The first scan finishes before a scheduler in the same process starts. So a workflow whose file was removed while
   * Belay was down fires no missed tick.
   */
  async onModuleInit(): Promise<void> {
    const { settings, logger } = this;
    const { workflows: folders } = settings;
    for (const folder of folders)
      await stat(folder).catch(() => logger.warn({ folder }, 'A workflows folder does not exist yet'));
    if (folders.length > 0) {
      const watcher = watch(folders, { ignoreInitial: true, ignored: (path) => isOffLimits(path, settings) });
      this.#watcher = watcher;
      watcher.on('error', (error) =>
        logger.warn({ reason: messageOf(error) }, 'The workflows folders cannot be watched'),
      );
      watcher.on('all', () => this.#scanAfter(SETTLE_MS));
    }
    await this.#nextRound();
    // One broken connection must not let the gateway start without its workflows.
    for (let tries = 1; this.#metOutage && tries < FIRST_ROUND_TRIES; tries++) {
      this.#metOutage = false;
      await sleep(SETTLE_MS);
      await this.#nextRound();
    }
    this.#hasStarted = true;
  }

  async onModuleDestroy(): Promise<void> {
    this.#isStopping = true;
    clearTimeout(this.#timer);
    await this.#watcher?.close();
    await this.#round;
    await this.#triggers?.withdraw().catch((error) => this.#reportFailure(error));
  }

  /**
   * Schedules a scan, unless one is due sooner. A file that changes all the time thus cannot postpone scanning for
   * ever.
   */
  #scanAfter(ms: number): void {
    const dueAt = performance.now() + ms;
    if (this.#isStopping || dueAt >= this.#dueAt) return;
    this.#dueAt = dueAt;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#dueAt = Number.POSITIVE_INFINITY;
      void this.#nextRound();
    }, ms).unref();
  }

  #nextRound(): Promise<void> {
    this.#round = this.#round.then(async () => {
      await this.#followFolders().catch((error) => this.#reportFailure(error));
      const isOneMissing = [...this.#files.values()].some((file) => file.missingSince !== undefined);
      this.#scanAfter(isOneMissing ? REMOVED_AFTER_MS : SCAN_EVERY_MS);
    });
    return this.#round;
  }

  async #followFolders(): Promise<void> {
    const { settings, logger } = this;
    const { files, unreadable } = await scanFolders(settings);
    for (const [path, reason] of unreadable) {
      if (!this.#unreadable.has(path))
        logger.warn({ reason }, `${relative('.', path)} cannot be read, and its workflows stay as they are`);
    }
    this.#unreadable = unreadable;
    this.#noteMissing(files);
    for (const [path, { version, writtenAt }] of [...files].toSorted(([a], [b]) => (a < b ? -1 : 1))) {
      const file = this.#files.get(path) ?? {};
      this.#files.set(path, file);
      if (file.version === version) continue;
      if (this.#hasStarted && Math.abs(Date.now() - writtenAt) < SETTLE_MS) {
        this.#scanAfter(SETTLE_MS);
        continue;
      }
      file.version = version;
      await this.#publish(path, file).catch((error) => this.#reportFault(path, file, error));
    }
    const published = [...this.#files.values()].filter((file) => !file.fault);
    await this.#triggers?.settle(
      published.flatMap(({ id }) => id ?? []),
      (workflow) => this.#mayHaveFile(workflow),
    );
  }

  #noteMissing(present: Scan['files']): void {
    for (const [path, file] of this.#files) {
      if (present.has(path) || this.#isUnreadable(path)) {
        file.missingSince = undefined;
      } else if (file.missingSince === undefined) {
        file.missingSince = performance.now();
        this.#offerId(file.id);
      } else if (performance.now() - file.missingSince >= REMOVED_AFTER_MS) {
        this.#files.delete(path);
      }
    }
  }

  /** Called when a file no longer uses the id. Any file that was refused for having the same id is read again. */
  #offerId(id: string | undefined): void {
    for (const file of this.#files.values()) {
      if (id === undefined || file.fault?.id !== id) continue;
      file.version = undefined;
      this.#scanAfter(SETTLE_MS);
    }
  }

  #isUnreadable(path: string): boolean {
    return [...this.#unreadable.keys()].some((folder) => `${path}${sep}`.startsWith(folder + sep));
  }

  /**
   * Whether the workflow's file may be one of the broken or unreadable ones. If its path was never recorded, any such
   * file with an unknown id counts.
   */
  #mayHaveFile({ id, filePath }: FolderWorkflow): boolean {
    const broken = [...this.#files.values()].filter((file) => file.fault);
    if (broken.some((file) => file.id === id || file.fault?.id === id)) return true;
    if (filePath === null) return this.#unreadable.size > 0 || broken.some((file) => !file.id && !file.fault?.id);
    const path = resolve(this.settings.projectDir, filePath);
    return this.#isUnreadable(path) || this.#files.get(path)?.fault !== undefined;
  }

  async #publish(path: string, known: KnownFile): Promise<void> {
    const { settings, logger } = this;
    const file = relative('.', path);
    const limits = settings.limits.document;
    if ((await stat(path)).size > limits.bytes)
      throw new Error(`It is larger than ${limits.bytes} bytes (limits.document_size).`);
    const job = { source: await readFile(path), file, limits };
    const { plan, draft, source, definitionText, errors, warnings } = await this.documents.run(
      OPERATOR.namespace,
      'compile',
      job,
    );
    known.fault = { id: (plan ?? draft)?.id };
    if (!plan) throw new Error(errors.map((error) => formatDiagnostic(error, 'error', source)).join('\n'));
    const [ownerPath, owner] = [...this.#files].find(([, other]) => other !== known && other.id === plan.id) ?? [];
    if (ownerPath !== undefined && owner?.missingSince === undefined)
      throw new Error(`${relative('.', ownerPath)} has the same id, "${plan.id}". Give one of them another.`);
    await this.#triggers?.announce(plan.id);
    const { workflow, outcome, edited } = await this.registry.publishFile(
      relative(settings.projectDir, path),
      plan,
      source,
      definitionText,
    );
    // The file was moved, so forget its old path.
    if (ownerPath !== undefined) this.#files.delete(ownerPath);
    const formerId = known.id;
    [known.id, known.fault] = [plan.id, undefined];
    if (formerId !== plan.id) this.#offerId(formerId);
    if (edited) {
      const fate = outcome === 'unchanged' ? `That stands until ${file} changes` : `${file} now replaces that`;
      logger.warn({ file }, `The workflow ${workflow.id} was changed or deleted through the API. ${fate}.`);
    }
    if (outcome === 'unchanged') return;
    logger.info({ file, revision: workflow.revision }, `Published the workflow ${workflow.id}`);
    for (const warning of warnings) logger.warn({ file }, formatDiagnostic(warning, 'warning'));
  }

  #reportFault(path: string, known: KnownFile, error: unknown): void {
    const [file, message] = [relative('.', path), messageOf(error)];
    // A disk or database error may be temporary, so the file is read again even if it has not changed.
    const mayPass = error instanceof BelayError ? isOutage(error) : errorCode(error) !== undefined;
    if (mayPass) known.version = undefined;
    this.#metOutage ||= isOutage(error);
    if (!isGone(error) && message !== known.fault?.message)
      this.logger.error({ file }, `${file} was not published, and its last good revision stays.\n${message}`);
    known.fault = { ...known.fault, message };
  }

  #reportFailure(error: unknown): void {
    const level = isOutage(error) ? 'debug' : 'error';
    this.logger[level]({ reason: messageOf(error) }, 'Triggers could not be matched to the workflows folders');
  }
}
