import { asText } from '../../../expressions/evaluate.ts';
import type { JsonObject } from '../../../values/json.ts';
import type { Guide, GuideExample, GuideJob, GuideStep } from '../guide.ts';
import { safeguardsOf } from '../tools.ts';
import { bullets, code, heading, labelled, listItem, paragraphs, prose } from './blocks.ts';

export const DANGEROUS = '**Dangerous**';
export const GATED = '**Requires approval**';

export function renderJob(guide: Guide, job: GuideJob): string {
  const { parallel, max_concurrent: most } = job.strategy ?? {};
  return paragraphs(
    heading(3, job.name ? `${job.name} (${code(job.id)})` : code(job.id)),
    prose(job.description),
    bullets([
      job.needs.length > 0 && `**Needs:** ${job.needs.map(code).join(', ')}`,
      labelled('Only if', job.if),
      job.strategy &&
        `**Strategy:** ${parallel ? 'parallel' : 'one step at a time'}${most ? `, at most ${most} at once` : ''}`,
    ]),
    numbered(job.steps.map((step) => renderStep(guide, step))),
  );
}

function renderStep(guide: Guide, step: GuideStep): string {
  const { name, tool, loop = {}, validation = {} } = step;
  const { gated, dangerous } =
    tool === undefined
      ? { gated: step.requires_approval, dangerous: step.dangerous }
      : safeguardsOf(guide, { ...step, tool });
  const details = bullets([
    step.description,
    renderArguments(step.with),
    loop.over !== undefined && `**For each** ${loop.item ? code(loop.item) : 'item'} of: ${asText(loop.over)}`,
    labelled('Repeat until', loop.until),
    labelled('Interval', typeof loop.interval === 'number' ? `${loop.interval} seconds` : loop.interval),
    labelled('Most rounds', loop.max?.toString()),
    labelled('Check', validation.check),
    labelled('If the check fails', validation.on_fail),
    labelled('Timeout', seconds(step.timeout)),
    labelled('Retries', step.retries?.toString()),
    labelled('Retry delay', seconds(step.retry_delay)),
    labelled('Retry backoff', step.retry_backoff?.toString()),
    labelled('Repeatable', step.repeatable?.toString()),
    labelled('If the outcome is unknown', step.on_unknown),
    dangerous && DANGEROUS,
    gated && GATED,
  ]);
  const title = [name && `**${name.trim()}**`, whatItDoes(step)].filter(Boolean).join(': ');
  return `${title}\n${details}`.trimEnd();
}

export function renderExample({ trigger, flow }: GuideExample, index: number): string {
  const steps = flow.map((step) =>
    `${whatItDoes(step)}\n${bullets([renderArguments(step.with), labelled('Says', step.says)])}`.trim(),
  );
  return paragraphs(heading(3, `Example ${index + 1}`), labelled('User', trigger), numbered(steps));
}

function whatItDoes({ tool, action }: Pick<GuideStep, 'tool' | 'action'>): string {
  return [tool && `call ${code(tool)}`, action && `action ${code(action)}`].filter(Boolean).join(', ');
}

function renderArguments(values: JsonObject = {}): string | undefined {
  const lines = Object.entries(values).map(([key, value]) => {
    const isPlain = typeof value === 'string' && value !== '' && !value.includes('\n');
    return `${key}: ${code(isPlain ? value : JSON.stringify(value))}`;
  });
  return lines.length > 0 ? `**With:**\n${bullets(lines)}` : undefined;
}

function numbered(items: readonly string[]): string {
  return items.map((item, index) => listItem(`${index + 1}.`, item)).join('\n');
}

function seconds(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : `${ms / 1000} seconds`;
}
