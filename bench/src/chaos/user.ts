import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger } from '@belay/testkit';
import { messageOf } from '@belay/workflow-model';
import { hasEnded, type Story } from './evidence.ts';
import type { Gateways } from './gateways.ts';
import { EVENT, KINDS, UNDO } from './workflows.ts';

interface Run {
  readonly id: string;
  readonly status: string;
  readonly output: unknown;
  readonly queued_for?: object;
}

interface Item {
  readonly id: string;
  readonly kind: string;
  readonly data: { readonly arguments?: { readonly label: string; readonly value: unknown } } | null;
}

/** Launches one run and sees it to its end, through the API alone. All that it does and is told goes into the story. */
export async function attend(story: Story, api: Gateways, ledger: Ledger): Promise<void> {
  const { cancelAfterMs } = story.order;
  try {
    const id = await launch(story, api);
    if (cancelAfterMs !== null) {
      await sleep(cancelAfterMs);
      story.wasStopped = (await api.post(`/runs/${id}/cancel`, `cancel ${id}`, {})) !== null;
    }
    await sendEvents(story, api);
    while (!story.told) {
      const { status, output } = await api.get<Run>(`/runs/${id}?wait=5`);
      if (hasEnded(status)) story.told = { status, output };
      if (status !== 'waiting') continue;
      const items = await api.get<Item[]>(`/work-items?run_id=${id}&status=open`);
      for (const item of items) await (item.kind === 'approval' ? review : resolve)(item, story, api, ledger);
      if (items.length === 0) await sleep(200);
    }
  } catch (error) {
    story.trouble = messageOf(error);
  }
}

async function launch(story: Story, api: Gateways): Promise<string> {
  const { workflow, input } = story.order;
  const once = async (_: unknown, n: number) => {
    const run = await api.post<Run>('/runs', `${input.name} ${n}`, { workflow_id: workflow, input });
    if (!run) throw new Error('The launch was refused as a conflict.');
    story.launched.push(run.id);
    story.runId ??= run.id;
    story.wasQueued ||= run.queued_for !== undefined;
    return run.id;
  };
  const [id = ''] = await Promise.all(Array.from({ length: KINDS[workflow]?.launches ?? 1 }, once));
  return id;
}

/** Each pause is about as long as a call, so some events come before their step waits, and some after. */
async function sendEvents({ order: { workflow, input }, events }: Story, api: Gateways): Promise<void> {
  const { hearers = [] } = KINDS[workflow] ?? {};
  for (const [n, step] of hearers.entries()) {
    // No two events have one value, and the last has the run's output.
    const value = input.value + (hearers.length - 1 - n) / hearers.length;
    await sleep(input.delay * (input.value % 3));
    events.push(value);
    const event = { name: EVENT, key: input.name, data: { value } };
    if (!(await api.post('/events', `${input.name} ${step}`, event)))
      throw new Error('An event was refused as a conflict.');
  }
}

async function answer(api: Gateways, { id }: Item, output: object): Promise<boolean> {
  return (await api.post(`/work-items/${id}/complete`, `answer ${id}`, { output })) !== null;
}

async function review(item: Item, story: Story, api: Gateways, ledger: Ledger): Promise<void> {
  const { verdict, input } = story.order;
  if (verdict === 'refuse') {
    await answer(api, item, { approved: false });
    return;
  }
  const shown = item.data?.arguments;
  const edited = shown && verdict === 'edit' ? { ...shown, value: -input.value } : undefined;
  // An approval step shows no call. It stands for the one that follows it.
  const approved = edited ?? shown ?? { label: `${input.name} gated`, value: input.value, delay_ms: input.delay };
  const approval = { arguments: approved, afterEntries: ledger.entries().length };
  story.approvals.push(approval);
  if (!(await answer(api, item, { approved: true, arguments: edited }))) story.approvals.pop();
}

/** Does what the docs ask of a person: finds out from the tool's server whether the call was made. */
async function resolve(item: Item, story: Story, api: Gateways, ledger: Ledger): Promise<void> {
  const call = item.data?.arguments;
  // An undo that an outage has made fail is an escalation, and takes the same answers.
  const isExpected =
    item.kind === 'unknown_outcome' || (item.kind === 'escalation' && String(call?.label).endsWith(UNDO));
  if (!isExpected || !call) throw new Error(`Nobody expected ${JSON.stringify(item)}.`);
  if (ledger.calls(call.label).length === 0) story.unreceived++;
  if (story.order.givesUp) {
    if (!(await answer(api, item, { resolution: 'fail' }))) return;
    story.wasStopped = true;
    story.givenUp.push(call.label);
  } else if (ledger.calls(call.label).length > 0) {
    await answer(api, item, { resolution: 'result', result: { value: call.value } });
  } else {
    story.retried.push(call.label);
    if (!(await answer(api, item, { resolution: 'retry' }))) story.retried.pop();
  }
}
