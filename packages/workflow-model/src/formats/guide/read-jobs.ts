import type { DocumentPath } from '../../diagnostics/report.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { listNames, quote } from '../../diagnostics/wording.ts';
import type { Checking } from '../../shape/check-shape.ts';
import { later } from '../../shape/fields.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { slugOf, stepIdSchema } from '../identifiers.ts';
import type { GuideJob, GuideStep } from './guide.ts';
import { type PartReader, withSafeguards } from './part-reader.ts';
import { jobSchema, stepSchema } from './schema.ts';

/** The number of jobs is limited because checking each against all that it needs takes quadratic time. */
const MOST_JOBS = 500;

const outlineSchema = jobSchema.extend({ needs: later, steps: later });

export function readJobs(parts: PartReader, value: Json | undefined): GuideJob[] {
  const { document, report } = parts.checking;
  const written = Object.entries(parts.mapping(value, ['jobs'], '"jobs"'));
  if (written.length > MOST_JOBS) {
    const message = `The guide has more than ${MOST_JOBS} jobs.`;
    report.error(document.locate(['jobs'], 'key'), { code: 'limit_exceeded', message, hint: 'Split it.' });
    return [];
  }
  const jobs = written.map(([id, job]) => readJob(parts, id, parts.mapping(job, ['jobs', id], `The job ${quote(id)}`)));
  checkNeeds(parts.checking, jobs);
  return withOwnVariables(jobs);
}

/** No slug holds a slash, so `job/slug` is never another step's variable. */
function withOwnVariables(jobs: readonly GuideJob[]): GuideJob[] {
  const uses = new Map<string, number>();
  for (const { slug } of jobs.flatMap(({ steps }) => steps)) uses.set(slug, (uses.get(slug) ?? 0) + 1);
  return jobs.map((job) => ({
    ...job,
    steps: job.steps.map((step) =>
      uses.get(step.slug) === 1 ? step : { ...step, variable: `${job.id}/${step.slug}` },
    ),
  }));
}

function readJob(parts: PartReader, id: string, written: JsonObject): GuideJob {
  const at = ['jobs', id];
  const known = parts.faults.length;
  if (stepIdSchema.safeParse(id).data !== id) {
    const message = "A job's id must be 1 to 200 printable characters, with no space around them.";
    parts.checking.report.error(parts.checking.document.locate(at, 'key'), { code: 'bad_value', message });
  }
  parts.require(jobSchema, written, at);
  const outline = parts.read(outlineSchema, written, at);
  const needs = [...new Set(parts.texts(written.needs, [...at, 'needs']))];
  const slugs = new Map<string, number>();
  const steps = parts.entries(written.steps, [...at, 'steps'], (step, path) => readStep(parts, step, path, slugs));
  return { ...outline, id, needs, steps, fault: parts.faults[known] };
}

function readStep(parts: PartReader, written: JsonObject, at: DocumentPath, slugs: Map<string, number>): GuideStep {
  parts.requireToolOrAction(written, at);
  const step = withSafeguards(parts.read(stepSchema, written, at) ?? {}, written);
  const { loop } = step;
  if (loop && Object.keys(loop).length > 0 && loop.over === undefined && loop.until === undefined) {
    const hint = 'Add "over" to go through a list, or "until" to poll.';
    parts.fault([...at, 'loop'], { code: 'missing_key', message: 'The loop has neither "over" nor "until".', hint });
  }
  const base = slugOf(step.name?.trim() || (step.tool ?? step.action ?? 'step'));
  let slug = base;
  for (let count = slugs.get(base) ?? 1; slugs.has(slug); slugs.set(base, count)) slug = `${base}-${++count}`;
  slugs.set(slug, 1);
  return { ...step, slug, variable: slug };
}

function checkNeeds({ document, report }: Checking, jobs: readonly GuideJob[]): void {
  const ids = jobs.map(({ id }) => id);
  for (const job of jobs) {
    for (const [index, need] of job.needs.entries()) {
      if (ids.includes(need)) continue;
      report.error(document.locate(['jobs', job.id, 'needs', index]), {
        code: 'unknown_job',
        message: `The job ${quote(job.id)} needs ${quote(need)}, and there is no such job.`,
        hint: didYouMean(need, ids) ?? `The jobs are ${listNames(ids)}.`,
      });
    }
    if (!neededBy(jobs, job).includes(job)) continue;
    report.error(document.locate(['jobs', job.id, 'needs'], 'key'), {
      code: 'cycle',
      message: `The job ${quote(job.id)} needs itself, directly or through the jobs that it needs.`,
      hint: 'Remove one of the needs.',
    });
  }
}

/** All that must run before a job, each after its own needs. */
export function neededBy(jobs: readonly GuideJob[], { needs }: Pick<GuideJob, 'needs'>): GuideJob[] {
  const unseen = new Map(jobs.map((job) => [job.id, job]));
  const ordered: GuideJob[] = [];
  const visit = (id: string): void => {
    const job = unseen.get(id);
    if (!job) return;
    unseen.delete(id);
    job.needs.forEach(visit);
    ordered.push(job);
  };
  needs.forEach(visit);
  return ordered;
}
