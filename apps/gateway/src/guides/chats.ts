import {
  DocumentWork,
  type DuplicateReceipt,
  type LaunchedRun,
  Launcher,
  type LaunchRequest,
  LiveCatalog,
  type Principal,
} from '@belay/runtime';
import { AS_SAVED, BelayError, type Plan, planChat, Report, runKeysForChat } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { findGuideTools } from './guide-tools.ts';

/** How many of a guide's missing tools the model is told of. */
const MOST_MISSING = 20;

export interface ChatRequest extends Pick<LaunchRequest, 'workflow' | 'idempotencyKey'> {
  readonly model?: string | undefined;
  readonly strict?: boolean | undefined;
}

/** Starts chats. Each is one run, so its calls are recorded and gated, and share its connections. */
@Injectable()
export class Chats {
  constructor(
    private readonly launcher: Launcher,
    private readonly catalog: LiveCatalog,
    private readonly documents: DocumentWork,
  ) {}

  start(
    principal: Principal,
    { model, strict = false, ...request }: ChatRequest,
  ): Promise<LaunchedRun | DuplicateReceipt> {
    const build = async (own: Plan, source: string) => {
      const { format, id, toolNames = [] } = own;
      const guide = await this.documents.run(principal.namespace, 'readGuide', {
        source,
        limits: AS_SAVED,
        isSaved: true,
      });
      if (!guide)
        throw new BelayError('invalid_request', `A chat needs a guide, and "${id}" is in the ${format} format.`);
      const { tools, missing } = await findGuideTools(this.catalog, principal, guide);
      const report = new Report(undefined);
      for (const { name, problem } of missing) {
        if (report.isFull('warning')) break;
        const mention = toolNames.find((named) => named.name === name);
        if (mention) report.warn(mention.site, { ...problem, message: `${problem.message} The chat goes without it.` });
      }
      // The server's own words are kept from the model, since they may quote its standard error.
      const reasons = missing.slice(0, MOST_MISSING).map(({ name, problem }) => {
        const why = problem.code === 'server_down' ? 'its server was down when the chat began.' : problem.message;
        return `The tool ${JSON.stringify(name)} cannot be called in this chat: ${why}`;
      });
      const plan = {
        ...planChat(guide, { tools, missing: reasons, model: model ?? null, strict }),
        ...runKeysForChat(own),
        id,
      };
      return { plan, warnings: report.findings().warnings };
    };
    return this.launcher.launch(principal, {
      ...request,
      planOverride: { as: ['chat', model ?? null, strict], build },
    });
  }
}
