import type { Job } from './job.ts';

export interface Contender extends AsyncDisposable {
  readonly name: string;
  /** Its topmost processes, databases included. */
  readonly pids: readonly number[];
  /** Runs the job to its end, and gives its final value. */
  run(job: Job): Promise<unknown>;
}
