import { SMALL_MESSAGE_BYTES } from '@belay/connectors';
import type { CallOutcome } from '@belay/engine';
import { FairLimit, type RunKey, type Share } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { type CallTarget, weigh } from '@belay/workflow-model';

/** The right to have one call under way. */
export interface CallTurn {
  /** Gives the turn back. With the call's outcome, it also notes how large the tool's results are. */
  end(outcome?: CallOutcome): void;
}

interface Destination {
  readonly name: string;
  /** Differs for every tool of every destination. */
  readonly tool: string;
  /** Whether more than one namespace may call it. */
  readonly isShared: boolean;
  /** In place of the setting. */
  readonly most?: number;
}

/** A search runs on the worker's own thread, and holds all the text that it reads. */
const MOST_SEARCHES = 4;

/**
 * Paces a worker's calls: each server, service or agent gets at most `worker.max_calls_per_server` at once, and no run
 * or namespace gets the last of those. A call waits here before it has an intent, so a crash leaves its outcome known.
 */
export class CallTurns {
  readonly #settings: Settings;
  /** A plan's targets are the same objects in each of its runs. */
  readonly #destinations = new WeakMap<CallTarget, Destination & { readonly namespace: string }>();
  readonly #limits = new Map<string, FairLimit>();
  /**
   * How many turns a call takes, for each tool whose latest result was large. Such results are read one after another,
   * and a server or its proxy would not wait for ever to be rid of them.
   */
  readonly #costs = new Map<string, number>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** A turn, if there is one without waiting. */
  tryTake(target: CallTarget, run: RunKey): CallTurn | undefined {
    const to = this.#destinationOf(target, run.namespace);
    const limit = this.#limitOf(to);
    return this.#turnOf(to, limit, limit.tryTake(ownersOf(to, run), this.#costs.get(to.tool) ?? 1));
  }

  /** Gives undefined if the signal fires first. */
  async take(target: CallTarget, run: RunKey, signal: AbortSignal): Promise<CallTurn | undefined> {
    const to = this.#destinationOf(target, run.namespace);
    const limit = this.#limitOf(to);
    const amount = () => this.#costs.get(to.tool) ?? 1;
    return this.#turnOf(to, limit, await limit.take(ownersOf(to, run), { amount, signal }));
  }

  #destinationOf(target: CallTarget, namespace: string): Destination {
    const known = this.#destinations.get(target);
    if (known?.namespace === namespace) return known;
    const found = { ...destinationOf(target, namespace, this.#settings), namespace };
    this.#destinations.set(target, found);
    return found;
  }

  #limitOf({ name, most }: Destination): FairLimit {
    const known = this.#limits.get(name);
    if (known) return known;
    const limit = new FairLimit(most ?? this.#settings.worker.maxCallsPerServer);
    this.#limits.set(name, limit);
    return limit;
  }

  #turnOf({ name, tool }: Destination, limit: FairLimit, share: Share | undefined): CallTurn | undefined {
    if (!share) return undefined;
    return {
      end: (outcome) => {
        if (outcome?.kind === 'result') this.#noteSize(tool, weigh(outcome.value));
        share.release();
        if (limit.held === 0 && this.#limits.get(name) === limit) this.#limits.delete(name);
      },
    };
  }

  #noteSize(toolKey: string, bytes: number): void {
    if (bytes > SMALL_MESSAGE_BYTES) this.#costs.set(toolKey, Math.ceil(bytes / SMALL_MESSAGE_BYTES));
    else this.#costs.delete(toolKey);
  }
}

function ownersOf({ isShared }: Destination, { namespace, runId }: RunKey): string[] {
  return isShared ? [namespace, runId] : [runId];
}

function destinationOf(target: CallTarget, namespace: string, { servers, services, agents }: Settings): Destination {
  // Whatever belay.yaml does not name is a workflow's own server, or a built-in one. Each namespace has its own.
  const named = (
    kind: string,
    name: string,
    tool: string,
    known?: { readonly namespaces?: readonly string[] | undefined },
  ) => {
    const where = known ? `${kind} ${name}` : `${namespace}/${kind} ${name}`;
    return { name: where, tool: `${where}\n${tool}`, isShared: known !== undefined && known.namespaces?.length !== 1 };
  };
  const server = (name: string, tool: string) => named('server', name, tool, servers.get(name));
  switch (target.kind) {
    case 'tool':
      return server(target.server, target.tool);
    case 'service': {
      const service = services.get(target.service);
      if (service && service.kind !== 'mcp') return named('service', target.service, target.method, service);
      return server(service?.server ?? target.service, target.method);
    }
    case 'a2a':
    case 'handoff':
      return named('agent', target.agent, '', agents.get(target.agent));
    case 'model':
    case 'moderation':
      return { name: 'models', tool: target.kind, isShared: true };
    case 'search':
      return { name: 'search', tool: 'search', isShared: true, most: MOST_SEARCHES };
    case 'skill':
    case 'tool_lookup':
    case 'workflow':
      return named(target.kind, '', '');
  }
}
