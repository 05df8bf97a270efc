import { BelayError, didYouMean } from '@belay/workflow-model';
import { type Principal, requireScope } from '../access/principal.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import { type AgentSettings, agentsFor } from '../ports/agent-settings.ts';
import type { Signals } from '../scheduling/signals.ts';
import {
  alreadyClosed,
  type ItemReceipt,
  type ItemStores,
  itemShownTo,
  readItem,
  readItemToAnswer,
} from './item-access.ts';
import { viewItem, type WorkItem } from './item-view.ts';

export interface HandoffRequest {
  readonly to: string;
  readonly skill?: string | undefined;
}

/** Giving a work item to an A2A agent, whose answer completes it. That takes the right to answer it oneself. */
export class Handoffs {
  readonly #stores: ItemStores;
  readonly #signals: Signals;
  readonly #idempotency: Idempotency;
  readonly #agents: ReadonlyMap<string, AgentSettings>;

  constructor(
    stores: ItemStores,
    signals: Signals,
    idempotency: Idempotency,
    agents: ReadonlyMap<string, AgentSettings>,
  ) {
    this.#stores = stores;
    this.#signals = signals;
    this.#idempotency = idempotency;
    this.#agents = agents;
  }

  handOff(
    principal: Principal,
    id: string,
    handoff: HandoffRequest,
    idempotencyKey?: string,
  ): Promise<WorkItem | ItemReceipt> {
    requireScope(principal, 'run', 'approve');
    return this.#idempotency.once(principal, idempotencyKey, {
      request: ['handoff', id, handoff.to, handoff.skill],
      carryOut: async (operation) => itemShownTo(principal, await this.#send(principal, id, handoff, operation)),
      // The run ignores an operation that it has seen, so an open item can simply be sent the signal again.
      recover: async () => {
        const item = viewItem(await readItemToAnswer(this.#stores, principal, id));
        return item.status === 'open' ? undefined : itemShownTo(principal, item);
      },
    });
  }

  async #send(principal: Principal, id: string, { to, skill }: HandoffRequest, operation: string): Promise<WorkItem> {
    const { namespace, name: by } = principal;
    const stored = await readItemToAnswer(this.#stores, principal, id);
    const item = viewItem(stored);
    const known = [...agentsFor(this.#agents, namespace).keys()];
    if (!known.includes(to)) {
      const hint = didYouMean(to, known) ?? 'Add it under a2a_agents in belay.yaml.';
      throw new BelayError('invalid_request', `There is no A2A agent ${JSON.stringify(to)}. ${hint}`);
    }
    const { prompt, data, schema, path, approvers } = item;
    const request = { skill: skill ?? null, input: { prompt, data, schema }, work_item: item.id, from: by, approvers };
    const signal = {
      type: 'item_handed_off',
      path,
      item: stored.number,
      to,
      request,
      by,
      operation,
      at: Date.now(),
    } as const;
    if (item.status === 'open' && (await this.#signals.send({ runId: item.run_id, namespace }, signal))) return item;
    throw alreadyClosed(viewItem(await readItem(this.#stores.items, principal, id)));
  }
}
