import type { BudgetStore, StoredBudget } from '@belay/runtime';
import type { Database } from '../database.ts';

/** The row `b` of `budgets` as a `StoredBudget`. */
export const BUDGET = `json_strip_nulls(json_build_object(
  'cost', b.cost, 'tokens', b.tokens, 'spent', json_build_object('cost', b.spent_cost, 'tokens', b.spent_tokens)))`;

const OPEN = {
  name: 'open-budget',
  text: 'INSERT INTO budgets (run_id, namespace, cost, tokens) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING',
};

const LIMITING = {
  name: 'limiting-budgets',
  text: `
    SELECT b.run_id AS "runId", ${BUDGET} AS budget
    FROM unnest($1::uuid[]) WITH ORDINALITY AS line(id, depth) JOIN budgets b ON b.run_id = line.id
    WHERE b.run_id = ANY($1::uuid[]) AND b.namespace = $2
      AND NOT EXISTS (SELECT FROM runs WHERE id = ANY(($1::uuid[])[line.depth::int:]) AND compensation = 'undoing')
    ORDER BY line.depth`,
};

// Budgets are locked in id order. No run's row is, so a charge never waits for a commit.
const CHARGE = {
  name: 'charge-budgets',
  text: `
    WITH fresh AS (
      INSERT INTO budget_charges (run_id, id) VALUES ($3, $4) ON CONFLICT DO NOTHING RETURNING 1
    ), locked AS MATERIALIZED (
      SELECT run_id FROM budgets WHERE run_id = ANY($1::uuid[]) AND namespace = $2 AND EXISTS (SELECT FROM fresh)
      ORDER BY run_id FOR NO KEY UPDATE
    )
    UPDATE budgets SET spent_cost = spent_cost + $5::numeric, spent_tokens = spent_tokens + $6::numeric
    WHERE run_id = ANY(ARRAY(SELECT run_id FROM locked))`,
};

export function budgetStore(database: Database): BudgetStore {
  return {
    async open({ runId, namespace }, { cost, tokens }) {
      await database.query(OPEN, [runId, namespace, cost, tokens]);
    },
    async limiting({ runId, namespace, ancestors }) {
      const values = [[...ancestors, runId], namespace];
      const rows = await database.query<{ runId: string; budget: StoredBudget }>(LIMITING, values);
      return rows.map((row) => ({ runId: row.runId, ...row.budget }));
    },
    async charge({ runId, namespace, ancestors }, id, { cost, tokens }) {
      await database.query(CHARGE, [[...ancestors, runId], namespace, runId, id, cost, tokens]);
    },
  };
}
