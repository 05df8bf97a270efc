import { createServer } from 'node:http2';
import { type Context, createEndpointHandler, RestatePromise, service } from '@restatedev/restate-sdk';
import { doJob, type Job } from '../src/compare/job.ts';
import { announce } from '../src/compare/serve-jobs.ts';
import { connectTools } from '../src/compare/tool-client.ts';

const call = await connectTools();

const jobs = service({
  name: 'jobs',
  handlers: {
    run: (context: Context, job: Job) =>
      doJob(
        job,
        (tool, args) => context.run(tool, () => call(tool, args)),
        (steps) => RestatePromise.all(steps),
      ),
  },
});

// Over HTTP/2 a handler stays live between its steps, and is not replayed.
announce(createServer(createEndpointHandler({ services: [jobs] })));
