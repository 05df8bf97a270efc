import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_MS, type Role } from './cluster.ts';
import { chance } from './random.ts';
import type { Stage } from './stage.ts';

const ROLES = ['gateway', 'scheduler', 'worker', 'pool worker'] as const;

export interface Fault {
  readonly name: string;
  /** Resolves once the fault has struck, with a promise of its end. */
  strike(stage: Stage): Promise<{ readonly over: Promise<void> }>;
}

function onProcess(verb: 'kill' | 'pause', role: Role, by: number, ms = 0): Fault {
  return {
    name: `${verb} a ${role}`,
    async strike({ cluster }) {
      return { over: cluster[verb](await cluster.choose(role, by), ms) };
    },
  };
}

const outages = new WeakMap<object, Promise<void>>();

/** One server has one fault at a time. Those of different servers and processes overlap. */
function onServer(name: string, server: 'postgres' | 'redis', act: (stage: Stage) => Promise<void>): Fault {
  return {
    name,
    async strike(stage) {
      await outages.get(stage[server]);
      const over = act(stage);
      outages.set(stage[server], over);
      return { over };
    },
  };
}

/** Each round has every kind of fault once, in an order of its own. The first round's pauses outlast a lease. */
export function planFaults(seed: number, rounds: number): Fault[] {
  return Array.from({ length: rounds }, (_, round) => {
    const roll = (...what: string[]) => chance(seed, 'fault', round, ...what);
    const pauseMs = (role: Role) => LEASE_MS * (round === 0 ? 1.3 : 0.5 + roll('pause', role));
    const downMs = (server: string) => LEASE_MS * (round === 0 ? 0.1 : 1.5 * roll('down', server));
    return [
      ...ROLES.map((role) => onProcess('kill', role, roll('killed', role))),
      ...ROLES.map((role) => onProcess('pause', role, roll('paused', role), pauseMs(role))),
      onServer('crash Postgres', 'postgres', ({ postgres }) => postgres.restart(downMs('postgres'))),
      onServer('empty Redis', 'redis', ({ redis }) => redis.flush()),
      onServer('kill Redis', 'redis', async ({ redis }) => {
        await redis.stop();
        await sleep(downMs('redis'));
        await redis.restart();
      }),
    ].toSorted((a, b) => roll('order', a.name) - roll('order', b.name));
  }).flat();
}
