// Usage: restate.ts FOLDER. Starts Restate's server, with its data and sockets there, and serves the handler.
import { spawn } from 'node:child_process';
import { createServer } from 'node:http2';
import { fileURLToPath } from 'node:url';
import { type Context, createEndpointHandler, RestatePromise, service } from '@restatedev/restate-sdk';
import { doJob, type Job } from '../src/compare/job.ts';
import { announce } from '../src/compare/serve-jobs.ts';
import { connectTools } from '../src/compare/tool-client.ts';

const program = `node_modules/@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`;
const server = spawn(
  fileURLToPath(new URL(program, import.meta.url)),
  [
    '--no-logo',
    '--node-name=bench',
    '--bind-ip=127.0.0.1',
    '--advertised-host=127.0.0.1',
    `--base-dir=${process.argv[2]}`,
  ],
  { env: { RESTATE_DISABLE_TELEMETRY: 'true', RESTATE_LOG_FILTER: 'error,octocrab=off' }, stdio: 'inherit' },
);
process.on('exit', () => server.kill('SIGKILL'));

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
