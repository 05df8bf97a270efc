import { ADMIN_KEY } from '@belay/testkit';
import pg from 'pg';
import { drive, figure, median } from './measure.ts';
import { openRig } from './rig.ts';

const ENDED = 200_000;
const WAITING = 10_000;

/**
 * Adds runs, one a second going back from `daysAgo`, each with a task, a message and a work item. One in 20,000 of the
 * ended ones was cancelled, and is of the workflow `rare`.
 */
const fill = (count: number, status: 'completed' | 'waiting', daysAgo: number) => `
  CREATE TEMP TABLE made AS
    SELECT at, n, ${status === 'completed'} AS ended, ${status === 'completed'} AND n % 20000 = 0 AS rare,
      (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || '70008' || substr(md5(n::text), 1, 15))::uuid AS id
    FROM generate_series(${count}, 1, -1) n, LATERAL (SELECT now() - interval '${daysAgo} days' - n * interval '1 second' AS at) t;
  INSERT INTO runs (id, namespace, workflow_id, plan_hash, semantics, input, started_by, status, state, output, created_at, ended_at)
    SELECT id, 'default', CASE WHEN rare THEN 'rare' ELSE 'usual' END, '', 1, '{}', 'bench',
      CASE WHEN rare THEN 'cancelled' ELSE '${status}' END::run_status, CASE WHEN ended THEN 'ended' ELSE 'parked' END::run_state,
      CASE WHEN ended THEN '{}' END, at, CASE WHEN ended THEN at END
    FROM made;
  INSERT INTO tasks (id, namespace, run_id, context_id, caller, skill, created_at)
    SELECT id, 'default', id, 'context-' || n / 10, 'bench', 'run_usual', at FROM made;
  INSERT INTO task_messages (namespace, key, task_id, message, created_at)
    SELECT 'default', id, id, '{"messageId": "m", "parts": [{"text": "Go"}]}', at FROM made;
  INSERT INTO work_items (id, namespace, run_id, number, kind, status, request, created_at, completed_at, noticed)
    SELECT id, 'default', id, 1, 'input', CASE WHEN ended THEN 'completed' ELSE 'open' END::work_item_status,
      '{"kind": "input", "prompt": "Well?"}', at, CASE WHEN ended THEN at END, true
    FROM made;
  DROP TABLE made`;

const TASKS = '/a2a/rest/tasks?historyLength=0';
const LISTS = [
  TASKS,
  `${TASKS}&status=TASK_STATE_CANCELED`,
  `${TASKS}&status=TASK_STATE_WORKING`,
  `${TASKS}&contextId=context-7`,
  '/runs',
  '/runs?status=cancelled',
  '/runs?status=running,failed',
  '/runs?workflow_id=usual&status=cancelled',
  '/work-items',
  '/work-items?status=all',
];

/** The first page of each list, over a long history, and then with many waiting runs as well. */
export async function lists(): Promise<void> {
  const { project, postgres, close } = await openRig({});
  const database = new pg.Client(postgres.url);
  try {
    const { url } = await project.serve('up');
    await database.connect();
    const measure = async (title: string, rows: string) => {
      await database.query(rows);
      await database.query('VACUUM ANALYZE');
      console.log(`\nLists ${title}, median of 5`);
      for (const path of LISTS) {
        const { latencies } = await drive(5, 1, () => read(url + path));
        console.log(`  ${figure(median(latencies)).padStart(6)} ms  GET ${path}`);
      }
    };
    await measure(`among ${figure(ENDED)} ended runs, tasks and work items`, fill(ENDED, 'completed', 1));
    await measure(`with ${figure(WAITING)} waiting ones as well`, fill(WAITING, 'waiting', 0));
  } finally {
    await database.end();
    await close();
  }
}

async function read(url: string): Promise<void> {
  const response = await fetch(url, { headers: { authorization: `Bearer ${ADMIN_KEY}`, 'a2a-version': '1.0' } });
  const text = await response.text();
  if (!response.ok) throw new Error(`GET ${url} gave ${response.status}: ${text}`);
}
