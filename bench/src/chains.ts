import { ADMIN_KEY, createLedger, Project, type ServerCommand, startPostgres, startRedis } from '@belay/testkit';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { HttpApi } from './http-api.ts';
import { drive, figure, median } from './measure.ts';

const CALLS = 10;
const IN_FLIGHT = 64;
const CHAINS = 1500;
const ROUNDS = 3;

/** Each call passes on the last one's value, so a right final value shows that all ten ran in order. */
const WORKFLOW = {
  name: 'Ten calls',
  nodes: Array.from({ length: CALLS }, (_, n) => ({
    id: `n${n}`,
    type: 'mcp_call',
    mcp_server: 'tools',
    tool: 'noop',
    params: { value: n === 0 ? '${params.value}' : `\${n${n - 1}.value}` },
  })),
  edges: Array.from({ length: CALLS - 1 }, (_, n) => ({ source: `n${n}`, target: `n${n + 1}` })),
};

interface Contender {
  readonly name: string;
  /** Runs one chain, and gives its final value. */
  chain(value: number): Promise<unknown>;
  stop(): Promise<void>;
}

export async function chains(): Promise<void> {
  const ledger = createLedger();
  const contenders = [await bareLoop(ledger.stdio), await belay(ledger.stdio, true), await belay(ledger.stdio, false)];
  const rates = contenders.map((): number[] => []);
  try {
    // The first round warms up, and the contenders take turns so that a noisy minute hits them all.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [index, contender] of contenders.entries()) {
        const { seconds } = await drive(CHAINS, IN_FLIGHT, (n) => checked(contender, n));
        if (round > 0) rates[index]?.push((CHAINS * CALLS) / seconds);
      }
    }
    console.log(
      `\n${CALLS}-call chains on a no-op stdio server: median of ${ROUNDS} rounds of ${CHAINS}, ${IN_FLIGHT} in flight`,
    );
    for (const [index, contender] of contenders.entries()) {
      const own = rates[index] ?? [];
      const alone = median((await drive(200, 1, (n) => checked(contender, n))).latencies);
      const rounds = own.map((rate) => figure(rate)).join(', ');
      console.log(
        `  ${contender.name.padEnd(22)}${figure(median(own)).padStart(7)} steps/s (${rounds}); one chain alone ${figure(alone, 1)} ms`,
      );
    }
  } finally {
    for (const contender of contenders) await contender.stop();
    await ledger.dispose();
  }
}

async function checked(contender: Contender, value: number): Promise<void> {
  const result = await contender.chain(value);
  if (result !== value) throw new Error(`${contender.name} gave ${JSON.stringify(result)} for ${value}.`);
}

async function bareLoop({ command, args }: ServerCommand): Promise<Contender> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command, args: [...args] }));
  return {
    name: 'Bare loop',
    async chain(first) {
      let value: unknown = first;
      for (let n = 0; n < CALLS; n++) {
        const { structuredContent: result } = await client.callTool({ name: 'noop', arguments: { value } });
        value = typeof result === 'object' && result !== null && 'value' in result ? result.value : undefined;
      }
      return value;
    },
    stop: () => client.close(),
  };
}

async function belay(tools: ServerCommand, withRedis: boolean): Promise<Contender> {
  const postgres = await startPostgres();
  const redis = withRedis ? await startRedis() : undefined;
  const env = { DATABASE_URL: postgres.url, REDIS_URL: redis?.url, BELAY_ADMIN_KEY: ADMIN_KEY };
  const project = await Project.create({ mcp_servers: { tools } }, env);
  const server = await project.serve('up');
  const api = new HttpApi(server.url);
  return {
    name: withRedis ? 'Belay with Redis' : 'Belay without Redis',
    async chain(value) {
      const run = await api.send('POST', '/runs?wait=60', { workflow: WORKFLOW, input: { value } });
      return run.status === 'completed' && run.steps.length === CALLS ? run.output[`n${CALLS - 1}`]?.value : run;
    },
    async stop() {
      await api.close();
      await server.process.stop();
      await Promise.all([project.dispose(), redis?.stop(), postgres.stop()]);
    },
  };
}
