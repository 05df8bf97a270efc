import { isMap, isScalar, isSeq, type Pair, Scalar, type YAMLMap } from 'yaml';
import { quote } from '../../diagnostics/wording.ts';
import { jobSchema, stepSchema } from '../../formats/guide/schema.ts';
import { mappingOf, type OldPart, passComments } from './old-part.ts';

export interface Recipes {
  readonly jobs: Map<string, Pair>;
  readonly examples: YAMLMap[];
}

/** An old workflow is a group of jobs. A guide has no groups, so what the group says goes to each of its jobs. */
export function convertWorkflow(workflow: OldPart, into: Recipes): void {
  if (!isMap(workflow.get('jobs').node)) return workflow.leave();
  const jobs = workflow.take('jobs');
  const title = workflow.takeText('name');
  const settings = workflow.take('settings');
  const [gate, danger] = [settings.take('requires_approval'), settings.take('dangerous')];
  const duration = settings.takeText('estimated_duration');
  settings.keepOnly();
  const about = [
    title,
    workflow.takeText('description'),
    workflow.takeText('scenario'),
    duration && `Takes ${duration}`,
  ];

  const ids = freeIds(jobs, into);
  const tools: string[] = [];
  for (const [old, id] of ids) {
    const [job, pair] = [jobs.get(old), jobs.pair(old)];
    const steps = job.get('steps').items;
    job.changed(id === old ? 'Moved to "jobs".' : `Moved to "jobs" as ${quote(id)}, since its id was taken.`);
    job.keepOnly(Object.keys(jobSchema.shape));
    describe(job, about);
    for (const { node, text = '' } of job.get('needs').items) if (isScalar(node)) node.value = ids.get(text) ?? text;
    for (const step of steps) convertStep(step, danger.isSet);
    tools.push(...steps.flatMap((step) => step.get('tool').text ?? []));
    if (gate.isSet && !job.get('needs').items.some(({ text = '' }) => [...ids.values()].includes(text))) {
      addGate(job, title ?? id);
    }
    if (!pair) continue;
    if (isScalar(pair.key)) Object.assign(pair.key, { value: id, source: id, spaceBefore: into.jobs.size > 0 });
    passComments(pair.key, workflow.node, jobs.node);
    into.jobs.set(id, pair);
  }
  if (gate.isSet) gate.changed('Became a "confirm" step at the start of each job that the workflow begins with.');
  if (danger.isSet) danger.changed('Became "dangerous" on each tool step of the workflow.');
  addExample(workflow, tools, into);
  workflow.keepOnly();
}

function freeIds(jobs: OldPart, { jobs: taken }: Recipes): Map<string, string> {
  const ids = new Map<string, string>();
  for (const old of jobs.keys) {
    let id = old;
    const isTaken = () => taken.has(id) || (id !== old && jobs.keys.includes(id));
    for (let count = 2; isTaken(); count++) id = `${old}-${count}`;
    ids.set(old, id);
  }
  return ids;
}

function describe(job: OldPart, about: readonly (string | undefined)[]): void {
  const sentences = [job.get('description').text, ...about].flatMap((text) => text?.trim() || []);
  if (sentences.length === 0 || !isMap(job.node)) return;
  job.set('description', sentences.map((text) => (/[.!?]$/.test(text) ? text : `${text}.`)).join(' '));
  const steps = job.pair('steps');
  if (steps) job.node.items = [...job.node.items.filter((pair) => pair !== steps), steps];
}

function addGate(job: OldPart, title: string): void {
  const steps = job.get('steps');
  const gate = mappingOf({ name: `Approve ${title}`, action: 'confirm' });
  if (isSeq(steps.node)) steps.node.items.unshift(gate);
  else job.set('steps', [gate, ...steps.items.map(({ node }) => node)]);
}

function convertStep(step: OldPart, isDangerous: boolean): void {
  const isCall = step.keys.includes('tool');
  const isBare = !isCall && !step.keys.includes('action');
  const approval = step.take('requires_user_approval');
  if (isBare && isMap(step.node)) {
    const action = approval.isSet ? 'confirm' : step.keys.includes('validation') ? 'validate' : 'evaluate';
    step.set('action', action);
    step.changed(`Added "action: ${action}", since the step had neither a tool nor an action.`);
  } else if (approval.isSet) {
    step.set('requires_approval', true);
    approval.changed('Renamed to "requires_approval".');
  }
  const loop = step.get('loop');
  if (isScalar(loop.node) && loop.isSet) {
    const over = /^(true|yes|on)$/i.test(loop.text ?? '') ? 'each item that this step applies to' : loop.text;
    step.set('loop', mappingOf({ over }));
    loop.changed('Became a loop whose list is a judgement. To make it mechanical, name the list in "over".');
  } else if (isScalar(loop.node)) step.take('loop');
  if (isDangerous && isCall) step.set('dangerous', new Scalar(true));
  step.keepOnly(Object.keys(stepSchema.shape));
}

function addExample(workflow: OldPart, tools: readonly string[], { examples }: Recipes): void {
  const request = workflow.get('user_request');
  if (request.text === undefined) return;
  const says = workflow.takeText('example_response');
  const ending = says !== undefined || tools.length === 0 ? [mappingOf({ action: 'present', says })] : [];
  const flow = [...tools.map((tool) => mappingOf({ tool })), ...ending];
  examples.push(mappingOf({ trigger: workflow.take('user_request').node, flow }));
  request.changed('Became an entry of "examples", with the tools of the workflow as its flow.');
}
