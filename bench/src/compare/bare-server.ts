// The same calls with nothing recorded.
import { doJob } from './job.ts';
import { serveJobs } from './serve-jobs.ts';
import { connectTools } from './tool-client.ts';

const call = await connectTools();
serveJobs((job) => doJob(job, call, (steps) => Promise.all(steps)));
