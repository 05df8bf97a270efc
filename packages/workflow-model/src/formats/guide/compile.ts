import { apply, listing, literal, lookUp, mapping, variable } from '../../expressions/build.ts';
import type { FlowBlock } from '../../plan/blocks.ts';
import type { Expression } from '../../plan/expression.ts';
import type { Plan, PlanJob, ToolName } from '../../plan/plan.ts';
import { assign } from '../../plan/set-blocks.ts';
import type { Checking } from '../../shape/check-shape.ts';
import type { Guide, GuideJob } from './guide.ts';
import { PartReader } from './part-reader.ts';
import { readContent } from './read-content.ts';
import { neededBy } from './read-jobs.ts';
import { approval } from './run/approval.ts';
import { compileJob } from './run/job.ts';
import { ALWAYS, failure, not, type Part, sequence } from './run/sequence.ts';
import { RESULTS_SO_FAR, RUN } from './run/variables.ts';
import { toolMentions } from './tools.ts';

export function compileGuide(checking: Checking): Plan | null {
  const parts = new PartReader(checking);
  const guide = readContent(parts);
  if (!guide) return null;
  const faults = new Map<string, string | undefined>();
  const compiled = neededBy(guide.jobs, { needs: guide.jobs.map(({ id }) => id) }).map((job) => {
    const known = parts.faults.length;
    const block = compileJob(parts, guide, job);
    faults.set(job.id, job.fault ?? parts.faults[known] ?? job.needs.map((need) => faults.get(need)).find(Boolean));
    return { job, block };
  });
  return {
    format: 'guide',
    id: guide.id,
    name: guide.name,
    ...(guide.description ? { description: guide.description } : {}),
    inputs: guide.inputs,
    env: [],
    jobs: guide.jobs.map((job) => describeJob(job, faults.get(job.id))),
    toolNames: toolMentions(guide).map(
      ({ name, at, step }): ToolName => ({
        name,
        site: checking.document.locate(at),
        ...(step && { call: { step: step.slug, given: Object.keys(step.with ?? {}) } }),
      }),
    ),
    root: compileRoot(guide, compiled, faults),
  };
}

function describeJob({ id, name, description }: GuideJob, fault: string | undefined): PlanJob {
  return { id, ...(name ? { name } : {}), ...(description ? { description } : {}), ...(fault ? { fault } : {}) };
}

/** `compiled` has each job after those that it needs. */
function compileRoot(
  guide: Guide,
  compiled: readonly { job: GuideJob; block: FlowBlock }[],
  faults: ReadonlyMap<string, string | undefined>,
): FlowBlock {
  const named = guide.jobs.length === 1 ? literal(guide.jobs[0]?.id ?? null) : lookUp({ kind: 'launch' }, ['job']);
  const flag = ({ id }: GuideJob) => ` runs ${id}`;
  const runs = (job: GuideJob): Expression => variable(flag(job));
  const flags = compiled.toReversed().map(({ job }) => {
    const dependents = guide.jobs.filter(({ needs }) => needs.includes(job.id));
    return [flag(job), apply('any', apply('equals', named, literal(job.id)), ...dependents.map(runs))] as const;
  });
  const toolsByJob = compiled.map(({ job }) =>
    apply('choose', runs(job), literal(job.steps.flatMap(({ tool }) => tool ?? [])), listing()),
  );
  const tools = apply('unique', apply('flatten', listing(...toolsByJob), literal(1)));
  const runnable = literal(guide.jobs.map(({ id }) => id).filter((id) => faults.get(id) === undefined));
  const start = mapping({
    job: named,
    input: lookUp({ kind: 'input' }),
    dangerous: guide.settings.dangerous ? ALWAYS : undefined,
  });
  const warning = guide.settings.dangerous ? ' It is marked as dangerous.' : '';
  const parts: Part[] = [
    // Only a safety net: `chooseJob` refuses such a run before it starts.
    {
      when: not(apply('is_one_of', named, runnable)),
      run: failure('job', 'invalid_job', 'The run names no job that can be run.'),
    },
    assign('choose', [...flags, [RUN.slugs, listing()]]),
    guide.settings.requires_approval &&
      approval(
        'start',
        'guide:start',
        `Start the guide "${guide.name}"?${warning}`,
        start,
        guide.settings.requires_approval,
      ),
    {
      when: not(apply('is_empty', tools)),
      run: {
        kind: 'call',
        id: 'tools',
        step: 'guide:tools',
        target: { kind: 'tool_lookup' },
        arguments: mapping({ names: tools }),
        options: {},
        output: RUN.tools,
      },
    },
    sequence(
      'jobs',
      compiled.map(({ job, block }) => ({ when: runs(job), run: block })),
    ),
  ];
  return sequence('', parts, { result: mapping({ steps: RESULTS_SO_FAR, result: variable(RUN.last) }) });
}
