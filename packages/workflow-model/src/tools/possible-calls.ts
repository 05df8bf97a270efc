import type { Site } from '../diagnostics/report.ts';
import type { Block, CallBlock, CallOptions, CallTarget } from '../plan/blocks.ts';
import type { Expression } from '../plan/expression.ts';
import type { Plan, ToolOffer } from '../plan/plan.ts';
import { listBlocks } from '../plan/walk.ts';
import { siteOf } from './tool-uses.ts';

/** A call that a run may make. */
export interface PossibleCall {
  /** `named` is a guide's name for a tool, and `any_agent` a handoff whose agent only the run knows. */
  readonly target:
    | CallTarget
    | ToolOffer['target']
    | { readonly kind: 'named'; readonly name: string }
    | { readonly kind: 'any_agent' };
  readonly options: CallOptions;
  readonly site: Site;
  /** A model chooses to make it, so it has no step of its own. */
  readonly isOffered?: true;
}

/** The calls of a plan's steps, and those that its models may choose. A tool is listed for each step that may offer it. */
export function listPossibleCalls(plan: Plan): PossibleCall[] {
  const blocks = listBlocks(plan.root);
  const written = blocks.flatMap((block) => (block.kind === 'call' ? callsOf(block) : handoffsOf(block, plan)));
  const taken = new Set(
    written.map(({ target }) => ('agent' in target ? target.agent : 'name' in target && target.name)),
  );
  const peers = (plan.peers ?? []).filter(({ agent, site }) => !taken.has(agent) || site.path.startsWith('agents'));
  const offers = [
    ...(plan.offers ?? []).map(({ target, sites }) => ({ target, site: sites.tool })),
    ...peers.map(({ agent, site }) => ({ target: { kind: 'a2a', agent } as const, site })),
  ];
  const ofModels = blocks.flatMap((block) =>
    block.kind === 'call' && block.target.kind === 'chosen' && block.target.choice.kind === 'path'
      ? [block.options]
      : [],
  );
  const offered = [
    ...new Map(ofModels.map((options) => [`${options.repeatable} ${options.onUnknown}`, options])).values(),
  ];
  const mentions = new Map((plan.toolNames ?? []).toReversed().map(({ name, site }) => [name, site]));
  return [
    ...written,
    ...offers.flatMap((offer) => offered.map((options): PossibleCall => ({ ...offer, options, isOffered: true }))),
    ...[...mentions].flatMap(([name, site]): PossibleCall[] =>
      taken.has(name) ? [] : [{ target: { kind: 'named', name }, options: {}, site, isOffered: true }],
    ),
  ];
}

function callsOf(call: CallBlock): PossibleCall[] {
  const { target, options } = call;
  const site = siteOf(call, 'tool');
  if (target.kind !== 'chosen') return [{ target, options, site }];
  // A guide's step reads its server from what the lookup found under the tool's name.
  const server = chosenField(call, 'server');
  const [name] = server?.kind === 'path' ? server.path : [];
  return typeof name === 'string' ? [{ target: { kind: 'named', name }, options, site }] : [];
}

/** A handoff is a flow that chooses between the workflow's own agent of a name and the A2A agent of that name. */
function handoffsOf(flow: Block, plan: Plan): PossibleCall[] {
  if (flow.kind !== 'flow') return [];
  const send = flow.nodes
    .map(({ block }) => block)
    .find((block) => block.kind === 'call' && chosenField(block, 'agent'));
  if (send?.kind !== 'call') return [];
  const choice = flow.locals?.[0]?.[1];
  const wanted = choice && 'arguments' in choice ? choice.arguments[2] : undefined;
  const call = {
    options: send.options,
    site: siteOf({ ...send, ...(flow.position && { position: flow.position }) }, 'tool'),
  };
  if (wanted?.kind !== 'literal') return [{ ...call, target: { kind: 'any_agent' } }];
  const peer = plan.peers?.find(({ agent }) => agent === wanted.value);
  return peer ? [{ ...call, target: { kind: 'handoff', agent: peer.agent } }] : [];
}

function chosenField({ target }: CallBlock, name: string): Expression | undefined {
  if (target.kind !== 'chosen' || target.choice.kind !== 'object') return undefined;
  return target.choice.fields.find(([key]) => key === name)?.[1];
}
