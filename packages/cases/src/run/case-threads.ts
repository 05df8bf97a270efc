import type { LeaveThread, Signal, TakeThread } from '@belay/engine';
import { isJsonObject, type Json, messagesOf, type ThreadEntry, type ThreadMessage } from '@belay/workflow-model';
import type { TestCase } from '../file/test-case.ts';

/** The threads of one case, and the line of the steps that have or want them. */
export class CaseThreads {
  readonly messages: Map<string, readonly ThreadMessage[]>;
  readonly #line = new Map<string, TakeThread>();
  readonly #runId: string;

  constructor({ threads, runId }: TestCase) {
    this.messages = new Map(Object.entries(threads));
    this.#runId = runId;
  }

  take(command: TakeThread): Signal {
    const { path, holder, name, look } = command;
    this.#line.set(holder, command);
    const thread = { id: name, position: this.messages.get(name)?.length ?? 0, version: '', key: holder };
    const waiting = { kind: 'waiting', heldBy: this.#runId, isBehindOwnRun: true } as const;
    return {
      type: 'thread_looked_up',
      path,
      look,
      answer: this.#first(name) === command ? { kind: 'taken', thread } : waiting,
    };
  }

  leave({ path, holder, entry }: LeaveThread): Signal[] {
    const name = this.#line.get(holder)?.name ?? '';
    this.#line.delete(holder);
    if (isEntry(entry)) this.messages.set(name, [...(this.messages.get(name) ?? []), ...messagesOf(entry)]);
    const next = this.#first(name);
    return [{ type: 'thread_left', path }, ...(next ? [{ type: 'thread_moved', path: next.path } as const] : [])];
  }

  #first(name: string): TakeThread | undefined {
    return [...this.#line.values()].find((step) => step.name === name);
  }
}

/** Only the compiler writes entries, so a shallow check is enough. */
function isEntry(entry: Json | undefined): entry is ThreadEntry {
  return isJsonObject(entry);
}
