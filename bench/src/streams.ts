import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_KEY } from '@belay/testkit';
import { drive, figure } from './measure.ts';
import { openRig } from './rig.ts';
import { memoryMb } from './usage.ts';

const STREAMS = 1000;
const SETTLE_MS = 15_000;
/** Long enough for garbage to build up until it is collected. */
const HELD_SECONDS = 120;
const HEADERS = { authorization: `Bearer ${ADMIN_KEY}`, 'a2a-version': '1.0' };
const NAP = { id: 'nap', name: 'Nap', steps: [{ id: 'nap', type: 'sleep', duration: '1 hour' }] };

/** One `belay agent` holds a stream for each of 1,000 sleeping tasks. Each must then tell of its task's cancellation. */
export async function streams(): Promise<void> {
  const { project, close } = await openRig({});
  try {
    const [others, agent] = await Promise.all([project.serve('up'), project.serve('agent')]);
    await fetch(`${others.url}/workflows`, { method: 'POST', headers: HEADERS, body: JSON.stringify(NAP) });
    const cold = memoryMb(agent.process.pid);
    // Idle is an agent that has served one message. That loads the SDK and the database client, whatever follows.
    const first = { messageId: 'first', role: 'ROLE_USER', parts: [{ data: { skill: 'run_nap' } }] };
    await (await call(agent.url, 'SendMessage', { message: first, configuration: { returnImmediately: true } })).text();
    await sleep(SETTLE_MS);
    const idle = memoryMb(agent.process.pid);
    const open: { id: string; rest: Promise<string> }[] = [];
    await drive(STREAMS, 16, async (n) => {
      const message = { messageId: `m${n}`, role: 'ROLE_USER', parts: [{ data: { skill: 'run_nap' } }] };
      open.push(await readStream(await call(agent.url, 'SendStreamingMessage', { message })));
    });
    let held = 0;
    for (let second = 0; second < HELD_SECONDS; second += 1) {
      held = Math.max(held, memoryMb(agent.process.pid));
      await sleep(1000);
    }
    await drive(STREAMS, 32, async (n) => {
      await (await call(others.url, 'CancelTask', { id: open[n]?.id })).text();
    });
    const told = (await Promise.all(open.map(({ rest }) => rest))).filter((text) =>
      text.includes('TASK_STATE_CANCELED'),
    );
    if (told.length < STREAMS)
      throw new Error(`Only ${told.length} of ${STREAMS} streams stayed open to their task's end.`);
    console.log(`\n${figure(STREAMS)} open task streams on one belay agent`);
    console.log(
      `  at most ${figure(held)} MB in ${HELD_SECONDS} s: ${figure(held - idle)} more than idle after one request, and ${figure(held - cold)} more than before any`,
    );
  } finally {
    await close();
  }
}

function call(url: string, method: string, params: object): Promise<Response> {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  return fetch(`${url}/a2a`, { method: 'POST', headers: HEADERS, body });
}

/** Resolves at the first event. */
function readStream({ body }: Response): Promise<{ id: string; rest: Promise<string> }> {
  return new Promise((resolve, reject) => {
    const read = async () => {
      let text = '';
      for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
        text += piece;
        const id = /"task":\{"id":"([^"]+)"/.exec(text)?.[1];
        if (id !== undefined) resolve({ id, rest });
      }
      reject(new Error(`A stream began with no task: ${text}`));
      return text;
    };
    const rest: Promise<string> = read();
    rest.catch(reject);
  });
}
