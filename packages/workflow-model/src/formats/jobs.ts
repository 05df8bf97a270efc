import { didYouMean } from '../diagnostics/suggest.ts';
import { listNames, quote } from '../diagnostics/wording.ts';
import type { Plan } from '../plan/plan.ts';

export type JobChoice = { ok: true; job: string | null } | { ok: false; problem: string };

/** The job that a run of the plan does. Only a guide has any, and one with a single job needs no name. */
export function chooseJob({ jobs, format }: Plan, name: string | null | undefined): JobChoice {
  const isNamed = typeof name === 'string';
  if (!jobs)
    return isNamed
      ? refuse(`Leave the job out: only a guide has jobs, and this workflow is in the ${format} format.`)
      : { ok: true, job: null };
  if (jobs.length === 0) {
    return refuse('There is nothing to run: the document has no "nodes", no "steps" list and no "jobs".');
  }
  const ids = jobs.map(({ id }) => id);
  const job = isNamed ? jobs.find(({ id }) => id === name) : jobs.length === 1 ? jobs[0] : undefined;
  if (job?.fault !== undefined) return refuse(`The job ${quote(job.id)} cannot be run as it is written.`, job.fault);
  if (job) return { ok: true, job: job.id };
  const known = `The jobs are ${listNames(ids)}.`;
  if (!isNamed) return refuse('The guide has several jobs, so the run must name one, with "job" or --job.', known);
  return refuse(`The guide has no job ${quote(name)}.`, didYouMean(name, ids), known);
}

function refuse(...sentences: (string | undefined)[]): JobChoice {
  return { ok: false, problem: sentences.filter(Boolean).join(' ') };
}
