import type { Answer, Job } from './job.ts';

export interface Contender extends AsyncDisposable {
  readonly name: string;
  /** Its topmost processes, databases included. */
  readonly pids: readonly number[];
  /** Runs the job to its end, and gives its last call's answer. */
  run(job: Job): Promise<Answer | undefined>;
}
