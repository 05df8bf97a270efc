import { DBOS } from '@dbos-inc/dbos-sdk';
import { doJob, type Job } from '../src/compare/job.ts';
import { serveJobs } from '../src/compare/serve-jobs.ts';
import { connectTools } from '../src/compare/tool-client.ts';

const call = await connectTools();

// Workflows are called directly, which is faster than through a queue. Steps run side by side under allSettled.
const run = DBOS.registerWorkflow(
  (job: Job) =>
    doJob(
      job,
      (tool, args) => DBOS.runStep(() => call(tool, args), { name: tool }),
      (steps) => Promise.allSettled(steps).then(() => Promise.all(steps)),
    ),
  { name: 'job' },
);

DBOS.setConfig({
  name: 'bench',
  systemDatabaseUrl: process.env.DATABASE_URL,
  systemDatabasePoolSize: 20,
  runAdminServer: false,
  enableOTLP: false,
  logLevel: 'error',
});
await DBOS.launch();
serveJobs(run);
