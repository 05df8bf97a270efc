import {
  agentsFor,
  alreadyClosed,
  Idempotency,
  type ItemReceipt,
  ItemStore,
  itemShownTo,
  type Principal,
  RunStore,
  readItem,
  readItemToAnswer,
  requireScope,
  Signals,
  viewItem,
  type WorkItem,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, didYouMean } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

export interface HandoffRequest {
  readonly to: string;
  readonly skill?: string | undefined;
}

/** Giving a work item to an A2A agent, whose answer completes it. That takes the right to answer it oneself. */
@Injectable()
export class Handoffs {
  constructor(
    readonly items: ItemStore,
    readonly runs: RunStore,
    private readonly signals: Signals,
    private readonly idempotency: Idempotency,
    private readonly settings: Settings,
  ) {}

  handOff(
    principal: Principal,
    id: string,
    handoff: HandoffRequest,
    idempotencyKey?: string,
  ): Promise<WorkItem | ItemReceipt> {
    requireScope(principal, 'run', 'approve');
    return this.idempotency.once(principal, idempotencyKey, {
      request: ['handoff', id, handoff.to, handoff.skill],
      carryOut: async (operation) => itemShownTo(principal, await this.#send(principal, id, handoff, operation)),
      // The run ignores an operation that it has seen, so an open item can simply be sent the signal again.
      recover: async () => {
        const item = viewItem(await readItemToAnswer(this, principal, id));
        return item.status === 'open' ? undefined : itemShownTo(principal, item);
      },
    });
  }

  async #send(principal: Principal, id: string, { to, skill }: HandoffRequest, operation: string): Promise<WorkItem> {
    const { namespace, name: by } = principal;
    const stored = await readItemToAnswer(this, principal, id);
    const item = viewItem(stored);
    if (item.kind === 'authorization')
      throw new BelayError('invalid_request', 'No agent can give a consent. Open the link of the work item.');
    if (item.quorum || item.excluded.length > 0)
      throw new BelayError(
        'forbidden',
        'This work item has rules for who answers it, so it cannot be handed to an agent.',
      );
    const known = [...agentsFor(this.settings.agents, namespace).keys()];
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
    if (
      item.status === 'open' &&
      (await this.signals.send({ runId: item.run_id, namespace }, signal, undefined, principal))
    )
      return item;
    throw alreadyClosed(viewItem(await readItem(this.items, principal, id)));
  }
}
