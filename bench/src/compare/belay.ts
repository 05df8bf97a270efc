import { startRedis } from '@belay/testkit';
import { HttpApi } from '../http-api.ts';
import { openRig } from '../rig.ts';
import type { Contender } from './contender.ts';
import type { Answer, Shape } from './job.ts';
import { TOOL_SERVER } from './tool-client.ts';
import { workflowOf } from './workflow.ts';

interface Setup {
  readonly name: string;
  readonly redis: boolean;
  /** A cluster with this many workers, in place of `belay up`. */
  readonly workers?: number;
  readonly maxRuns?: number;
}

export interface Belay extends Contender {
  readonly databaseUrl: string;
  readonly workerPids: readonly number[];
}

/** The built command on a Postgres of its own, with its default settings but for the request rate. */
export async function startBelay({ name, redis: withRedis, workers, maxRuns }: Setup): Promise<Belay> {
  const redis = withRedis ? await startRedis() : undefined;
  const { project, postgres, close } = await openRig(
    { mcp_servers: { tools: TOOL_SERVER }, limits: { requests_per_second: 100_000 }, worker: { max_runs: maxRuns } },
    { redis },
  );
  const front = await project.serve(workers === undefined ? 'up' : 'gateway');
  const others =
    workers === undefined ? [] : (['scheduler', ...Array.from({ length: workers }, () => 'worker' as const)] as const);
  const pids = await Promise.all(others.map(async (app) => (await project.serve(app)).process.pid));
  const api = new HttpApi(front.url);
  const published = new Map<string, Promise<{ id: string }>>();
  const publish = ({ kind, tool, calls }: Shape) => {
    const key = `${kind} ${tool} ${calls}`;
    const workflow =
      published.get(key) ?? api.send<{ id: string }>('POST', '/workflows', workflowOf({ kind, tool, calls }));
    published.set(key, workflow);
    return workflow;
  };
  return {
    name,
    databaseUrl: postgres.url,
    pids: [front.process.pid, ...pids, postgres.pid, ...(redis ? [redis.pid] : [])],
    workerPids: pids.slice(1),
    async run(job) {
      const request = { workflow_id: (await publish(job)).id, input: { value: job.value } };
      const run = await api.send<{ output: { last?: Answer } | null }>('POST', '/runs?wait=120&steps=false', request);
      return run.output?.last;
    },
    async [Symbol.asyncDispose]() {
      await api.close();
      await close();
    },
  };
}
