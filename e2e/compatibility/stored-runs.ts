import { join } from 'node:path';

/** It holds a folder for each recorded version: a project, and its database. */
export const STORED = join(import.meta.dirname, 'stored');

/** Each is a workflow that calls the ledger in this order: pad, first, look (repeatable), pay (gated), last. */
export const FORMATS = ['graph', 'steps', 'guide'];

/** Where a run was when its worker was killed: the work items that it meets from there, and the calls that are left. */
export const STAGES = {
  finished: { items: [], calls: [] },
  waiting: { items: ['approval'], calls: ['pay', 'last'] },
  looking: { items: ['approval'], calls: ['look', 'pay', 'last'] },
  paying: { items: ['unknown_outcome'], calls: ['last'] },
};

export const RUNS = FORMATS.flatMap((format) =>
  Object.keys(STAGES).map((stage) => ({ format, stage, name: `${format} ${stage}` })),
);
