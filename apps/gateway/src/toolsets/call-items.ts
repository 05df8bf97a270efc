import {
  ItemStore,
  PlanCache,
  type Principal,
  REFUSAL_FIELD,
  RunStore,
  readItemToAnswer,
  Signals,
  startedFirstAttempt,
  viewItem,
  WorkItems,
} from '@belay/runtime';
import { Injectable } from '@nestjs/common';
import type { OwnItems } from '../mcp/transport/connection.ts';

const MOST_ITEMS = 100;

/** The work items of calls through toolsets, for callers that may lack the read scope. */
@Injectable()
export class CallItems {
  constructor(
    readonly items: ItemStore,
    readonly runs: RunStore,
    private readonly plans: PlanCache,
    private readonly signals: Signals,
    private readonly workItems: WorkItems,
  ) {}

  of(principal: Principal): OwnItems {
    return {
      get: async (id) => viewItem(await readItemToAnswer(this, principal, id)),
      open: async (runId) =>
        (await this.items.list(principal.namespace, { runId, status: 'open', limit: MOST_ITEMS })).items.map((stored) =>
          this.workItems.viewFor(principal, stored),
        ),
      refuse: (id, action) => this.#refuse(principal, id, action),
    };
  }

  /** A refusal need not fit the question's schema, so it does not go the way of an answer. */
  async #refuse(principal: Principal, id: string, action: 'decline' | 'cancel'): Promise<boolean> {
    const { namespace, name: by } = principal;
    const stored = await readItemToAnswer(this, principal, id);
    const key = { runId: stored.runId, namespace };
    const run = stored.kind === 'input' ? await this.runs.get(key) : null;
    if (!run || !(run.startedById === principal.id || (await startedFirstAttempt(this.runs, principal, run))))
      return false;
    const { root, relayedStep } = await this.plans.read(namespace, run.planHash);
    const [node] = root.kind === 'flow' && relayedStep !== undefined ? root.nodes : [];
    // An A2A agent would take the refusal for an answer.
    if (node?.block.kind !== 'call' || node.block.target.kind === 'a2a') return false;
    const output = { [REFUSAL_FIELD]: action };
    await this.signals.send(
      key,
      { type: 'item_answered', at: Date.now(), path: viewItem(stored).path, item: stored.number, output, by },
      { id: stored.id, status: 'completed', output: JSON.stringify(output), by },
      principal,
    );
    return true;
  }
}
