import pg from 'pg';
import { vi } from 'vitest';

/**
 * Counts the rows that the statements of `work` read from tables, whether they keep them or filter them out. Each
 * statement is explained on its own connection, and so under the settings and with the kind of plan that it really gets.
 * What it changes is rolled back. `searches` has each index that was used, with its condition.
 */
export async function rowsReadBy<Result>(work: () => Promise<Result>) {
  const nodes = [];
  // oxlint-disable-next-line typescript/unbound-method -- it is called with the spy's `this`
  const { query } = pg.Client.prototype;
  const spy = vi.spyOn(pg.Client.prototype, 'query').mockImplementation(function (this: pg.Client, ...args) {
    const [{ text, values = args[1] }] = args;
    if (!Array.isArray(values)) return query.apply(this, args);
    const given = values.length > 0 ? `(${values.map(literal).join()})` : '';
    const explain = `BEGIN; PREPARE counted AS ${text}; EXPLAIN (ANALYZE, TIMING off, FORMAT JSON) EXECUTE counted${given};
      DEALLOCATE counted; ROLLBACK`;
    return query.call(this, explain).then((results) => {
      nodes.push(...nodesOf(results[2].rows[0]['QUERY PLAN'][0].Plan));
      return query.apply(this, args);
    });
  });
  try {
    const result = await work();
    const rows = nodes.reduce((sum, node) => sum + rowsOf(node), 0);
    const searches = nodes.flatMap((node) =>
      node['Index Name'] ? `${node['Index Name']}: ${node['Index Cond']}` : [],
    );
    return { result, rows, searches };
  } finally {
    spy.mockRestore();
  }
}

function literal(value): string {
  if (value === null || value === undefined) return 'NULL';
  if (Array.isArray(value)) return pg.escapeLiteral(`{${value.join()}}`);
  return pg.escapeLiteral(value instanceof Date ? value.toISOString() : String(value));
}

function rowsOf(node): number {
  const each = node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0);
  return node['Relation Name'] || node['Index Name'] ? each * node['Actual Loops'] : 0;
}

function nodesOf(node) {
  return [node, ...(node.Plans ?? []).flatMap(nodesOf)];
}
