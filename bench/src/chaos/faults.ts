import { setTimeout as sleep } from 'node:timers/promises';
import { type Member, ROLES, type Role } from './cluster.ts';
import { countEnded } from './evidence.ts';
import { chance } from './random.ts';
import type { Stage } from './stage.ts';
import { FREEZE_GATE, RETRY_AFTER_MS } from './workflows.ts';

/** The default `worker.lease`. */
const LEASE_MS = 6000;
const LONGEST_OVERSLEEP_MS = RETRY_AFTER_MS / 2;

export interface Fault {
  readonly name: string;
  /** Resolves once the fault has struck, with a promise of its end. */
  strike(stage: Stage): Promise<{ readonly over: Promise<void> }>;
}

function onProcess(verb: string, role: Role, by: number, act: (stage: Stage, member: Member) => Promise<void>): Fault {
  return {
    name: `${verb} a ${role}`,
    strike: async (stage) => ({ over: act(stage, await stage.cluster.choose(role, by)) }),
  };
}

const kill = ({ cluster }: Stage, member: Member) => cluster.kill(member);

/** A worker that sleeps past its lease wakes only when others have ended half its runs. Only the fence stops it then. */
const pause = (ms: number) => (stage: Stage, member: Member) =>
  stage.cluster.pause(member, async (callers) => {
    await sleep(ms);
    if (ms <= LEASE_MS || member.role !== 'worker') return;
    const timeUp = sleep(LONGEST_OVERSLEEP_MS, Infinity, { ref: false });
    for (;;) {
      const ended = await Promise.race([timeUp, countEnded(stage.postgres.url, callers).catch(() => 0)]);
      if (ended >= callers.length / 2) return;
      await sleep(250);
    }
  });

const outages = new WeakMap<object, Promise<void>>();

/** One server has one fault at a time. Those of different servers and processes overlap. */
function onServer(name: string, server: 'postgres' | 'redis' | 'ledger', act: (stage: Stage) => Promise<void>): Fault {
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

/** Nothing ends this fault but Belay, by replacing the server. */
async function freezeToolServer({ ledger }: Stage): Promise<void> {
  const frozen = () => ledger.entries().filter(({ event }) => event === 'frozen');
  const before = frozen().length;
  ledger.release(FREEZE_GATE);
  for (const deadline = performance.now() + RETRY_AFTER_MS; performance.now() < deadline; ) {
    const pid = frozen()[before]?.pid;
    if (pid !== undefined && !isAlive(pid)) return;
    await sleep(250);
  }
  throw new Error(frozen().length > before ? 'the server was not replaced' : 'no call came to it');
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const silence = (server: 'postgres' | 'redis') => async (stage: Stage) => stage.cluster.silence(server);

/** Each round has every kind of fault once, in an order of its own. The first round's pauses and partitions outlast a lease. */
export function planFaults(seed: number, rounds: number): Fault[] {
  return Array.from({ length: rounds }, (_, round) => {
    const roll = (...what: string[]) => chance(seed, 'fault', round, ...what);
    const pauseMs = (role: Role) => LEASE_MS * (round === 0 ? 1.3 : 0.5 + roll('pause', role));
    const downMs = (server: string) => LEASE_MS * (round === 0 ? 0.1 : 1.5 * roll('down', server));
    return [
      ...ROLES.map((role) => onProcess('kill', role, roll('killed', role), kill)),
      ...ROLES.map((role) => onProcess('pause', role, roll('paused', role), pause(pauseMs(role)))),
      ...ROLES.map((role) =>
        onProcess('cut off', role, roll('cut off', role), ({ cluster }, member) =>
          cluster.partition(member, pauseMs(role)),
        ),
      ),
      onServer('silence every connection to Postgres', 'postgres', silence('postgres')),
      onServer('silence every connection to Redis', 'redis', silence('redis')),
      onServer('freeze a tool server', 'ledger', freezeToolServer),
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
