import type { Block, Plan } from '@belay/workflow-model';
import { result, variable } from '../expressions.ts';
import { call, each, end, fail, flow, graph, into, plan, set, wait } from '../plans.ts';
import type { Dice } from './dice.ts';
import { TOOLS } from './tools.ts';

type Generate = (dice: Dice, id: string, depth: number) => Block;

/** Ids repeat from one block to the next, so only their paths tell activations apart. */
function children(dice: Dice, depth: number): Block[] {
  return ['a', 'b', 'c'].slice(0, dice.between(2, 3)).map((id) => anyBlock(dice, id, depth - 1));
}

const aCall: Generate = (dice, id) => {
  const tool = dice.pick(Object.keys(TOOLS));
  const options = { retries: dice.between(0, 2), onUnknown: dice.chance(0.15) ? 'fail' : 'wait' } as const;
  const values = { x: variable('x'), y: variable('y'), item: variable('item') };
  const block = call(id, values, { ...options, ...TOOLS[tool]?.step });
  return into(dice.pick(['x', 'y']), { ...block, target: { ...block.target, tool } });
};

const aWait: Generate = (dice, id) =>
  wait(id, dice.pick([{ item: 'input' }, { after: 2 }, { item: 'approval', after: 3 }]));

const aSet: Generate = (_, id) => set(id, { x: [variable('y')] });

const anEnd: Generate = (dice, id) => (dice.chance(0.5) ? end(id, variable('x')) : fail(id, 'planned'));

const aFlow: Generate = (dice, id, depth) => {
  const nodes = children(dice, depth).map((block, slot, all) => {
    const onward = { to: slot + 1 < all.length ? slot + 1 : null };
    const back = dice.chance(0.3) ? [{ when: result('again'), to: dice.between(0, slot) }] : [];
    return { block, next: [...back, onward], onError: dice.chance(0.5) ? [{ variable: 'y', ...onward }] : [] };
  });
  return flow(id, nodes);
};

const aGraph: Generate = (dice, id, depth) => {
  const nodes = children(dice, depth).map((block, slot, all): [Block, ...string[]] => [
    block,
    ...all.slice(0, slot).flatMap((earlier) => (dice.chance(0.25) ? [earlier.id] : [])),
  ]);
  return graph(
    id,
    nodes,
    dice.pick([{}, {}, { limit: 1 }, { limit: 2 }, { quorum: 1 }, { quorum: 2, collect: 'list' }]),
  );
};

const anEach: Generate = (dice, id, depth) => {
  const items = [1, 2, 3].slice(0, dice.between(0, 3));
  return each(id, items, anyBlock(dice, dice.pick(['', 'body']), depth - 1), { concurrency: dice.between(1, 3) });
};

const CONTAINERS = [aFlow, aFlow, aGraph, aGraph, anEach];

const anyBlock: Generate = (dice, id, depth) => {
  if (depth > 0 && dice.chance(0.4)) return { ...dice.pick(CONTAINERS)(dice, id, depth), step: id };
  return (dice.chance(0.7) ? aCall : dice.pick([aWait, aWait, aSet, aSet, anEnd]))(dice, id, depth);
};

export function generatePlan(dice: Dice): Plan {
  return plan(dice.pick(CONTAINERS)(dice, '', 3), dice.chance(0.15) ? { timeoutMs: 4000 } : {});
}
