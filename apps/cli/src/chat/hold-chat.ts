import { ApiError, type Client, type RunUpdate } from '@belay/client';
import { BelayError, CHAT_STEPS } from '@belay/workflow-model';
import type { RunSource } from '../connection/connection.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { canAsk } from '../terminal/ask.ts';
import { tell } from '../terminal/output.ts';
import { Progress } from '../terminal/progress.ts';
import { summarise } from '../terminal/summary.ts';
import { cancelRun, tellConnection } from '../terminal/watch-run.ts';
import { WorkItemPrompter } from '../terminal/work-item-prompter.ts';
import { Messages } from './messages.ts';
import { Transcript } from './transcript.ts';

type OpenedItem = Extract<RunUpdate, { type: 'work_item_opened' }>;

const NO_TERMINAL = 'It needs an approval, and this chat has no terminal to ask on.';
/** Error codes that refuse only the one message. The chat goes on after them. */
const ABOUT_THE_MESSAGE = new Set(['too_large', 'contains_secret', 'bad_encoding']);

/** Runs the user's side of a chat until it ends, and gives the exit code. */
export async function holdChat(source: RunSource, id: string, stopping: Promise<unknown>): Promise<ExitCode> {
  const { client } = source;
  const chat = new Chat(source, id);
  tell(`Chat ${id} started.${canAsk() ? ' End it with /exit or Ctrl-D.' : ''}`, 'dim');
  const stopped = new AbortController();
  const talk = chat.follow(stopped.signal);
  try {
    if (await Promise.race([talk.then(() => false), stopping.then(() => true)])) {
      stopped.abort();
      tell('');
      await cancelRun(client, id);
    }
  } catch (error) {
    // A chat cannot be resumed, so cancel its run to free its connections.
    await cancelRun(client, id);
    throw error;
  }
  const run = await client.runs.get(id, { wait: 30 });
  if (run.status === 'completed') return chat.hasFailures ? EXIT.failed : EXIT.ok;
  await summarise(source, run);
  return run.status === 'waiting' ? EXIT.waiting : EXIT.failed;
}

class Chat {
  readonly #source: RunSource;
  readonly #client: Client;
  readonly #id: string;
  readonly #messages = new Messages();
  readonly #transcript = new Transcript();
  #lostAMessage = false;

  constructor(source: RunSource, id: string) {
    this.#source = source;
    this.#client = source.client;
    this.#id = id;
  }

  get hasFailures(): boolean {
    return this.#lostAMessage || this.#transcript.hasFailures;
  }

  /** Resolves when the run ends, or waits for something that cannot be answered here. */
  async follow(signal: AbortSignal): Promise<void> {
    for await (const update of this.#client.runs.follow(this.#id, { signal, onConnection: tellConnection })) {
      if (update.type === 'run_status') continue;
      this.#transcript.show(update);
      if (update.type !== 'work_item_opened') continue;
      if (update.step === CHAT_STEPS.user) await this.#speak(update);
      else if (canAsk()) await this.#ask(update, signal);
      else if (!(await this.#decline(update))) return;
    }
  }

  async #speak({ work_item_id: item }: OpenedItem): Promise<void> {
    for (;;) {
      try {
        await this.#client.workItems.complete(item, await this.#messages.next());
        return;
      } catch (error) {
        if (!(error instanceof BelayError) || !(error.code === 'item_closed' || ABOUT_THE_MESSAGE.has(error.code)))
          throw error;
        tell(`The message was not sent. ${error.message}`, 'red');
        this.#lostAMessage = true;
        if (error.code === 'item_closed') return;
      }
    }
  }

  async #ask({ work_item_id: id }: OpenedItem, signal: AbortSignal): Promise<void> {
    const { workItems } = this.#client;
    const item = await workItems.get(id);
    await this.#messages.setAsideTypedAhead();
    await new WorkItemPrompter(this.#source, this.#id, new Progress()).put(item, signal);
    if ((await workItems.get(id)).status === 'open')
      tell(`Waiting for an answer to the work item ${id}, as with belay items. Ctrl-C ends the chat.`, 'cyan');
  }

  /**
   * Rejects an approval when there is no terminal to ask on, since piped lines are messages and never answers. False if
   * the item stays open.
   */
  async #decline({ work_item_id: id, kind }: OpenedItem): Promise<boolean> {
    if (kind !== 'approval') return false;
    try {
      await this.#client.workItems.complete(id, { approved: false, comment: NO_TERMINAL });
      return true;
    } catch (error) {
      if (error instanceof ApiError && ['forbidden', 'item_closed'].includes(error.code))
        return error.code === 'item_closed';
      throw error;
    }
  }
}
