import { fork } from 'node:child_process';
import { once } from 'node:events';
import { ADMIN_KEY } from '@belay/testkit';
import { Pool } from 'undici';
import { TOOL_SERVER } from './compare/tool-client.ts';
import { drive, figure, median } from './measure.ts';
import { openRig } from './rig.ts';

const ROUNDS = 5;
const IN_FLIGHT = 64;
const CALLS = 1000;
const CALLS_ALONE = 50;

const HEADERS = {
  authorization: `Bearer ${ADMIN_KEY}`,
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
  'mcp-protocol-version': '2025-11-25',
  'mcp-session-id': 'bench',
};

/** It posts the messages itself, since an SDK's client would take more of the machine than either gateway. */
async function measure(pool: Pool) {
  const call = async (id: number) => {
    const params = { name: 'tools__next', arguments: { value: id } };
    const body = JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params });
    const response = await pool.request({ path: '/mcp/toolsets/bench', method: 'POST', headers: HEADERS, body });
    const text = await response.body.text();
    if (!text.includes(`"structuredContent":{"value":${id + 1}}`)) throw new Error(`A call gave ${text}`);
  };
  const { seconds } = await drive(CALLS, IN_FLIGHT, call);
  return { rate: CALLS / seconds, alone: median((await drive(CALLS_ALONE, 1, call)).latencies) };
}

/** A toolset and a plain proxy take turns, so that whatever else the machine does meets both alike. */
export async function gateway(): Promise<void> {
  const { project, close } = await openRig({
    mcp_servers: { tools: TOOL_SERVER },
    toolsets: { bench: { tools: ['tools.*'] } },
  });
  const child = fork(new URL('compare/plain-proxy.ts', import.meta.url));
  const rounds: Record<'plain' | 'belay', Awaited<ReturnType<typeof measure>>>[] = [];
  try {
    const [[port], server] = await Promise.all([once(child, 'message'), project.serve('up')]);
    const [proxy, toolset] = [new Pool(`http://127.0.0.1:${Number(port)}`), new Pool(server.url)];
    for (let round = -1; round < ROUNDS; round++) {
      const measured = { plain: await measure(proxy), belay: await measure(toolset) };
      // The first round only warms up.
      if (round >= 0) rounds.push(measured);
    }
    await Promise.all([proxy.close(), toolset.close()]);
  } finally {
    child.kill();
    await close();
  }
  const of = (read: (round: (typeof rounds)[number]) => number, digits = 0) => figure(median(rounds.map(read)), digits);
  console.log(`\nA toolset and a plain proxy, median of ${ROUNDS} paired rounds of ${figure(CALLS)} calls`);
  for (const name of ['plain', 'belay'] as const)
    console.log(
      `  ${name}: ${of((round) => round[name].rate)} calls/s with ${IN_FLIGHT} in flight, ${of((round) => round[name].alone, 1)} ms alone`,
    );
  console.log(
    `  share of the proxy's rate: ${of(({ plain, belay }) => belay.rate / plain.rate, 2)} (target: 0.8 or more)`,
  );
  console.log(`  added to one call: ${of(({ plain, belay }) => belay.alone - plain.alone, 1)} ms (target: 5 or less)`);
}
