import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallableWorkflows,
  hasScope,
  outsideRequest,
  type Principal,
  type SERVER_LISTS,
  type ServerNotice,
} from '@belay/runtime';

const POLL_MS = 1000;

interface Watch {
  readonly listeners: Set<() => void>;
  readonly started: Promise<unknown>;
}

/**
 * Notifies listeners when a namespace's workflows change. It polls the database, so it sees changes made by any
 * process.
 */
export class ListChanges {
  readonly #callables: CallableWorkflows;
  readonly #watches = new Map<string, Watch>();

  constructor(callables: CallableWorkflows) {
    this.#callables = callables;
  }

  /** Once this has resolved, `changed` is called after every change, until the signal fires. */
  async watch(principal: Principal, signal: AbortSignal, changed: () => void): Promise<void> {
    if (signal.aborted || !hasScope(principal, 'read')) return;
    const { listeners, started } = this.#watches.get(principal.namespace) ?? this.#start(principal.namespace);
    listeners.add(changed);
    signal.addEventListener('abort', () => listeners.delete(changed), { once: true });
    await started;
  }

  #start(namespace: string): Watch {
    const listeners = new Set<() => void>();
    const look = () => outsideRequest(() => this.#callables.fingerprint(namespace)).catch(() => undefined);
    const watch = { listeners, started: look() };
    const poll = async (first: string | undefined) => {
      for (let seen = first; listeners.size > 0; ) {
        await sleep(POLL_MS, undefined, { ref: false });
        const now = (await look()) ?? seen;
        if (now !== seen) for (const listener of listeners) listener();
        seen = now;
      }
      this.#watches.delete(namespace);
    };
    this.#watches.set(namespace, watch);
    void watch.started.then(poll);
    return watch;
  }
}

/** A stream on which a client listens. */
export interface NoticeStream {
  /** The session of an older Streamable HTTP client. */
  readonly sessionId?: string | undefined;
  /** The resources that a client of 2026-07-28 subscribed to as it opened the stream. */
  readonly uris?: readonly string[];
  send(notice: ServerNotice): void;
}

export interface ListWatcher {
  /** `changed` is given no list if any of them may have changed. */
  watch(
    principal: Principal,
    signal: AbortSignal,
    changed: (list?: (typeof SERVER_LISTS)[number]) => void,
    stream?: NoticeStream,
  ): Promise<void>;
}
