import { apply, listing, literal, variable } from '../../../expressions/build.ts';
import type { Block, FlowBlock, GraphNode } from '../../../plan/blocks.ts';
import { assign } from '../../../plan/set-blocks.ts';
import type { Guide, GuideJob, GuideStep } from '../guide.ts';
import type { PartReader } from '../part-reader.ts';
import { neededBy } from '../read-jobs.ts';
import { actionOf, isCheckpoint } from './actions.ts';
import { decide } from './judgement.ts';
import { type EarlierResult, hasResult, type Names, noReads } from './names.ts';
import { notice } from './notices.ts';
import { type Part, sequence } from './sequence.ts';
import { compileStep, mayDrop, sharedSlugAssignments } from './step.ts';
import type { Origins } from './trace-read.ts';
import { lastUserOf, RUN, STEP } from './variables.ts';

/** Stands for no `max_concurrent`. */
const UNLIMITED = 1_000_000;

/** Steps that may run together. Everything before a stage has ended when it starts. */
interface Stage {
  readonly steps: GuideStep[];
  readonly nodes: GraphNode[];
  readonly indexes: Map<string, number>;
  readonly isOpen: boolean;
}

export function compileJob(parts: PartReader, guide: Guide, job: GuideJob): FlowBlock {
  const needs = neededBy(guide.jobs, job);
  const earlier = resultsOf(needs);
  const origins = originsAfter(job, needs);
  const names: Names = { guide, parts, earlier, latest: RUN.latest, reads: noReads(), origins };
  const subject = {
    names,
    at: ['jobs', job.id],
    text: [job.name ?? job.id, job.description].filter(Boolean).join(': '),
  };
  const test =
    job.if !== undefined &&
    decide('if', subject, { step: `${job.id}:if`, text: job.if, at: [...subject.at, 'if'], isShown: true });

  noticeAggregates(names, job, needs);
  const most = job.strategy?.parallel ? (job.strategy.max_concurrent ?? UNLIMITED) : 1;
  const slugs = job.steps.map(({ slug }) => slug);
  // If an earlier job of this run has a result under one of these slugs, the output lists both as `job/slug` too.
  const clashes = job.steps
    .filter((step) => step.variable !== step.slug)
    .map(({ slug, variable: own }) =>
      apply('choose', hasResult(slug), listing(variable(lastUserOf(slug)), literal(own)), listing()),
    );
  const steps: Part[] = [
    assign(':start', [
      [RUN.slugs, apply('flatten', listing(variable(RUN.slugs), literal(slugs), ...clashes), literal(1))],
    ]),
    ...arrange({ ...names, earlier }, job, most).flatMap((stage, index) => runStage(stage, index, most)),
  ];
  if (!test) return sequence(job.id, steps);
  const run = sequence('steps', steps);
  return sequence(
    job.id,
    [
      { ...test, output: STEP.passed },
      { when: variable(STEP.passed), run },
    ],
    {
      blame: `${job.id}:if`,
      locals: [[STEP.passed, literal(null)]],
    },
  );
}

function resultsOf(needs: readonly GuideJob[]): Map<string, EarlierResult> {
  const results = new Map<string, EarlierResult>();
  for (const need of needs) {
    for (const step of need.steps) {
      const otherwise = need.if === undefined ? undefined : results.get(step.slug);
      const isCertain = need.if === undefined ? !mayDrop(step) : otherwise?.isCertain === true;
      results.set(step.slug, { variable: step.variable, isCertain, otherwise });
    }
  }
  return results;
}

function arrange(names: Names & { earlier: Map<string, EarlierResult> }, job: GuideJob, most: number): Stage[] {
  const { earlier } = names;
  const stages: Stage[] = [];
  const bySlug = new Map(names.origins.bySlug);
  let origin = names.origins.latest;
  for (const [index, step] of job.steps.entries()) {
    if (!names.parts.admits('steps', ['jobs', job.id, 'steps', index])) break;
    const open = stages.at(-1)?.isOpen ? stages.at(-1) : undefined;
    const prior = job.steps[index - 1];
    // Steps in one stage run together, so the shared "latest result" variable is out of date there. Read the previous
    // step's own variable.
    const latest = open && prior && !mayDrop(prior) ? prior.variable : RUN.latest;
    const reads = noReads();
    const { block, isBarrier, needsJudgement } = compileStep(
      { ...names, latest, reads, origins: { reader: step.slug, bySlug, latest: origin, step } },
      step,
      ['jobs', job.id, 'steps', index],
      most,
    );

    // Whether a step runs alone is decided when its stage starts. If that depends on a step of the open stage, this
    // step starts a new one.
    const dependsOnStage = reads.uncertain || (reads.latest && latest === RUN.latest) || earlier.has(step.slug);
    const stage: Stage =
      open && !isBarrier && !dependsOnStage
        ? open
        : { steps: [], nodes: [], indexes: new Map(), isOpen: most > 1 && !isBarrier };
    if (stage !== open) stages.push(stage);
    const waitsFor = new Set([...reads.steps, ...(reads.latest ? [latest] : [])]);
    const needs = [...waitsFor].flatMap((name) => stage.indexes.get(name) ?? []);
    stage.indexes.set(step.variable, stage.steps.length);
    stage.steps.push(step);
    stage.nodes.push({ block, needs, alone: needsJudgement });
    earlier.set(step.slug, { variable: step.variable, isCertain: !mayDrop(step) });
    bySlug.set(step.slug, step);
    if (givesLatest(step)) origin = { step, isCertain: !mayDrop(step) };
  }
  return stages;
}

/**
 * The results that a job's `if` can read from the jobs that it needs. Which is the latest is not certain if there are
 * several such jobs, or if the only one may be skipped.
 */
function originsAfter(job: GuideJob, needs: readonly GuideJob[]): Origins {
  const steps = needs.flatMap((need) => need.steps);
  const step = steps.findLast(givesLatest);
  const isSettled = needs.length === 1 && needs[0]?.if === undefined;
  const latest = step && { step, isCertain: isSettled && !mayDrop(step) };
  return { reader: `${job.id}:if`, bySlug: new Map(steps.map((each) => [each.slug, each])), latest };
}

function givesLatest(step: GuideStep): boolean {
  return !isCheckpoint(step) && actionOf(step) !== 'present';
}

function runStage({ steps, nodes }: Stage, index: number, most: number): Block[] {
  const [first] = nodes;
  const graph = {
    kind: 'graph',
    id: `stage:${index + 1}`,
    nodes,
    limit: most,
    permits: most,
    shared: true,
    collect: 'list',
  } as const;
  const assignments = steps.flatMap((step) => {
    const followers = [
      RUN.last,
      ...(isCheckpoint(step) ? [] : [RUN.latest]),
      ...(step.loop?.over === undefined ? [] : [RUN.loop]),
    ];
    const result = variable(step.variable);
    const followed = followers.map(
      (name) =>
        [name, mayDrop(step) ? apply('choose', hasResult(step.variable), result, variable(name)) : result] as const,
    );
    // Any other step has made these assignments itself.
    return step.loop?.over === undefined ? followed : [...followed, ...sharedSlugAssignments(step, result)];
  });
  return [first && nodes.length === 1 ? first.block : graph, assign(`after:${index + 1}`, assignments)];
}

function noticeAggregates(names: Names, job: GuideJob, needs: readonly GuideJob[]): void {
  const isLoop = (step: GuideStep) => step.loop?.over !== undefined;
  if (needs.some(({ steps }) => steps.some(isLoop))) return;
  for (const [index, step] of job.steps.entries()) {
    if (isLoop(step)) return;
    if (actionOf(step) !== 'aggregate') continue;
    notice(
      names,
      ['jobs', job.id, 'steps', index, 'action'],
      'No loop over a list comes before "aggregate", so it needs a judgement.',
    );
  }
}
