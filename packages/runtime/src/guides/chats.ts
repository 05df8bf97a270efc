import { BelayError, type DocumentLimits, type Plan, planChat, Report, readGuide } from '@belay/workflow-model';
import type { Principal } from '../access/principal.ts';
import type { LaunchedRun, Launcher, LaunchRequest } from '../runs/launcher.ts';
import type { LiveCatalog } from '../tools/live-catalog.ts';
import { findGuideTools } from './guide-tools.ts';

export interface ChatRequest extends Pick<LaunchRequest, 'workflow' | 'idempotencyKey'> {
  readonly model?: string | undefined;
  readonly strict?: boolean | undefined;
}

/** Starts chats. Each is one run, so its calls are recorded and gated, and share its connections. */
export class Chats {
  readonly #launcher: Launcher;
  readonly #catalog: LiveCatalog;
  readonly #limits: DocumentLimits;

  constructor(launcher: Launcher, catalog: LiveCatalog, limits: DocumentLimits) {
    this.#launcher = launcher;
    this.#catalog = catalog;
    this.#limits = limits;
  }

  start(principal: Principal, { model, strict = false, ...request }: ChatRequest): Promise<LaunchedRun> {
    const build = async ({ format, id, toolNames = [] }: Plan, source: string) => {
      const { guide } = readGuide(source, { limits: this.#limits });
      if (!guide)
        throw new BelayError('invalid_request', `A chat needs a guide, and "${id}" is in the ${format} format.`);
      const { tools, missing } = await findGuideTools(this.#catalog, principal.namespace, guide);
      const report = new Report(undefined);
      for (const { name, problem } of missing) {
        const mention = toolNames.find((named) => named.name === name);
        if (mention) report.warn(mention.site, { ...problem, message: `${problem.message} The chat goes without it.` });
      }
      const plan = { ...planChat(guide, { tools, model: model ?? null, strict }), id };
      return { plan, warnings: report.findings().warnings };
    };
    return this.#launcher.launch(principal, { ...request, recast: { as: ['chat', model ?? null, strict], build } });
  }
}
