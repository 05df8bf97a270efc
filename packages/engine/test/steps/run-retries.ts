import { collectForReuse, ReplayedRun } from '../../src/index.ts';
import { runSteps } from './run-steps.ts';

export const call = (id, more = '') => `{id: ${id}, type: call, service: shop, method: ${id}, ${more}}`;
export const THREE = ` [${call('a', 'output: x, next: b')}, ${call('b', 'input: {x: $x}, next: c')}, ${call('c')}]`;

let runs = 0;
/** Each world gets a name as it is retried, so that origins can be told apart. */
export function reusableFrom(world, { from, fromStart, mayConfirm = true, differs } = {}) {
  world.name ??= `run ${++runs}`;
  const replayed = new ReplayedRun(world.name, world.plan, world.state.input);
  for (const event of world.events) replayed.replay(event);
  const earlier = collectForReuse(replayed, world.events[0].earlier ?? [], world.error ?? null, {
    from,
    fromStart,
    mayConfirm,
    differs,
  });
  return JSON.parse(JSON.stringify(earlier));
}

export function retry(world, steps, { policy = {}, ...choice } = {}) {
  return runSteps(steps, {}, { earlier: reusableFrom(world, choice), policy });
}

/** Runs the workflow, ending each call in turn with a value, or with an outcome. */
export function ran(steps, ...ends) {
  const world = runSteps(steps);
  for (const end of ends) world.endCall(world.inFlight[0], end.kind ? end : { kind: 'result', value: end });
  return world;
}

export function lost(steps, ...ends) {
  const world = ran(steps, ...ends);
  world.loseWorker();
  world.answer(world.openItems[0].path, { resolution: 'fail' });
  return world;
}

export const reused = (world) => world.recorded('step_ended').flatMap((end) => (end.reused ? [end.path] : []));
