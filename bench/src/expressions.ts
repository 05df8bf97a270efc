import { compileWorkflow, evaluate, type Json, listBlocks } from '@belay/workflow-model';
import { figure, median } from './measure.ts';

const input: Json = {
  total: 2500.5,
  status: 'paid',
  placed: '2030-01-01T09:00:00Z',
  lines: Array.from({ length: 250 }, (_, index) => ({ price: 19.99 + (index % 4) * 10, count: 1 + (index % 3) })),
};

const CASES = [
  { source: 'input.total > 100 && input.status == "paid"', rounds: 20_000 },
  { source: 'round(input.total * 0.15, 2)', rounds: 20_000 },
  { source: 'now - timestamp(input.placed) < duration("30d")', rounds: 20_000 },
  { source: 'sum(input.lines.map(x, x.price * x.count))', rounds: 100 },
  { source: 'range(999).map(a, range(999).map(b, a * b / 7))', rounds: 1 },
];

/** Times expressions as the engine evaluates them, in this process. The last one runs away, and is stopped. */
export async function expressions(): Promise<void> {
  console.log('\nOne expression, median of 5 batches');
  const now = Date.parse('2030-01-15T00:00:00Z');
  const scope = { now, maxTextLength: 1_000_000, lookup: () => input, variables: () => ({}) };
  for (const { source, rounds } of CASES) {
    const steps = [{ id: 'work', type: 'assign', set: { value: `\${{ ${source} }}` } }];
    const { plan } = compileWorkflow(JSON.stringify({ name: 'Expression', steps }));
    const [, expression] = (plan && listBlocks(plan.root).find((block) => block.kind === 'set')?.assignments[0]) ?? [];
    if (!expression) throw new Error(`${source} did not compile.`);
    let outcome = '';
    const times = Array.from({ length: 5 }, () => {
      const start = performance.now();
      try {
        for (let round = 0; round < rounds; round++) evaluate(expression, scope);
      } catch (error) {
        if (!String(error).includes('too much work')) throw error;
        outcome = ' until it is stopped';
      }
      return ((performance.now() - start) * 1000) / rounds;
    });
    console.log(`  ${source}: ${figure(median(times))} µs${outcome}`);
  }
}
