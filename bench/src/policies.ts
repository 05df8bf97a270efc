import { drive, figure, median } from './measure.ts';
import { type Bench, withBelay } from './with-belay.ts';

const ROUNDS = 25;
const RUNS = 40;
const CALLS = 25;
const IN_FLIGHT = 8;

/** Ten of the fifty name the tool that is called, so their `when` is evaluated for each call. None of them holds. */
const RULES = Array.from({ length: 50 }, (_, index) => ({
  name: `rule-${index}`,
  tools: index % 5 === 0 ? [index % 10 === 0 ? 'tools.effect' : 'tools.*'] : [`tools.other_${index}_*`],
  when: index % 2 === 0 ? `args.label.startsWith('vip-${index}')` : `'role-${index}' in caller.roles && has(args.hold)`,
  ...(index % 3 === 0 ? { deny: 'No.' } : { approval: { count: 2 } }),
}));

const steps = Array.from({ length: CALLS }, (_, index) => ({
  id: `call${index}`,
  type: 'mcp',
  server: 'tools',
  tool: 'effect',
  arguments: { label: 'plain' },
  ...(index + 1 < CALLS && { next: `call${index + 1}` }),
}));

async function callsPerSecond({ api }: Bench): Promise<number> {
  const { seconds } = await drive(RUNS, IN_FLIGHT, async () => {
    const { status } = await api.send('POST', '/runs?wait=50', { workflow: { name: 'Calls', steps } });
    if (status !== 'completed') throw new Error(`A run was ${status}.`);
  });
  return (RUNS * CALLS) / seconds;
}

/** Two servers take turns, so that whatever else the machine does meets both alike. */
export async function policies(): Promise<void> {
  const measure = async (plain: Bench, ruled: Bench) => {
    const rounds: { without: number; under: number }[] = [];
    for (let round = -2; round < ROUNDS; round++) {
      const early = round % 2 === 0 ? await callsPerSecond(ruled) : undefined;
      const without = await callsPerSecond(plain);
      const under = early ?? (await callsPerSecond(ruled));
      // The first two rounds only warm up.
      if (round >= 0) rounds.push({ without, under });
    }
    return rounds;
  };
  const rounds = await withBelay((plain) => withBelay((ruled) => measure(plain, ruled), { policies: RULES }));
  const extra = rounds.map(({ without, under }) => (without / under - 1) * 100);
  console.log(`\nPolicies, median of ${ROUNDS} paired rounds of ${figure(RUNS * CALLS)} calls`);
  console.log(`  none: ${figure(median(rounds.map(({ without }) => without)))} calls/s`);
  console.log(`  50 rules, of which 10 name the tool: ${figure(median(rounds.map(({ under }) => under)))} calls/s`);
  const range = `${figure(Math.min(...extra), 1)}% to ${figure(Math.max(...extra), 1)}%`;
  console.log(`  extra time for a call: ${figure(median(extra), 1)}% (${range})`);
}
