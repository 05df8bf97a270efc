import { z } from 'zod';

export const MOST_QUARANTINED_LISTED = 100;

export const quarantineSchema = z
  .object({
    since: z.iso.datetime().nullable().describe('Null if the database is not in quarantine.'),
    reason: z.string().nullable(),
    count: z.int().describe('The unfinished runs in quarantine, in all namespaces.'),
    runs: z
      .array(
        z.object({
          id: z.uuid(),
          namespace: z.string(),
          workflow_id: z.string(),
          started_by: z.string(),
          waits_for: z.array(z.string()).describe('The kinds of its open work items.'),
        }),
      )
      .describe(`Up to ${MOST_QUARANTINED_LISTED} of them.`),
  })
  .meta({ id: 'Quarantine' });

export type QuarantineStatus = z.infer<typeof quarantineSchema>;
