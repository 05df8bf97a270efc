import { asText } from '../../../expressions/evaluate.ts';
import type { InputDeclaration } from '../../../plan/plan.ts';
import { sectionKey } from '../guidance.ts';
import type { Guide, ToolGuideEntry } from '../guide.ts';
import {
  bullets,
  code,
  codeBlock,
  heading,
  labelled,
  labelledList,
  outline,
  paragraphs,
  prose,
  titleOf,
} from './blocks.ts';
import { DANGEROUS, GATED, renderExample, renderJob } from './jobs.ts';

export interface Section {
  readonly key: string;
  /** With its heading. */
  readonly text: string;
}

export function renderHeader(guide: Guide): string {
  return paragraphs(
    heading(1, guide.name),
    prose(guide.description),
    bullets([
      labelled('Version', guide.version),
      labelled('Category', guide.category),
      labelled('Tags', guide.tags.join(', ')),
      guide.settings.dangerous && DANGEROUS,
      guide.settings.requires_approval && GATED,
    ]),
  );
}

/** Those that have any content, in order. */
export function renderSections(guide: Guide): Section[] {
  const bodies: (readonly [string, string | undefined])[] = [
    ['overview', prose(guide.overview)],
    ['tool_guide', paragraphs(...guide.tool_guide.map(renderTool))],
    ['best_practices', paragraphs(...guide.best_practices.map(renderPractice))],
    ['warnings', bullets(guide.warnings)],
    ['jobs', paragraphs(...guide.jobs.map((job) => renderJob(guide, job)))],
    ['examples', paragraphs(...guide.examples.map(renderExample))],
    ['anti_patterns', paragraphs(...guide.anti_patterns.map(renderAntiPattern))],
    ...Object.entries(guide.extras).map(([key, value]) => [key, outline(value)] as const),
    ['settings', renderSettings(guide)],
  ];
  return bodies.flatMap(([key, body]) =>
    body ? [{ key: sectionKey(key), text: paragraphs(heading(2, titleOf(key)), body) }] : [],
  );
}

function renderTool(entry: ToolGuideEntry): string {
  return paragraphs(
    heading(3, entry.tool ? code(entry.tool) : 'Tool'),
    [entry.dangerous && DANGEROUS, entry.requires_approval && GATED].filter(Boolean).join(', '),
    labelled('Category', entry.category),
    labelled('When', entry.when),
    labelled('Notes', entry.notes),
    labelledList('Preconditions', entry.preconditions),
    labelledList('Examples', entry.examples),
  );
}

function renderPractice(practice: Guide['best_practices'][number]): string {
  const { title = 'Practice', dont } = practice;
  return paragraphs(heading(3, title), labelled('Do', practice.do), labelled("Don't", dont));
}

function renderAntiPattern({ pattern = 'Pattern', wrong, why, correct }: Guide['anti_patterns'][number]): string {
  return paragraphs(
    heading(3, pattern),
    wrong && `**Wrong:**\n\n${codeBlock(wrong)}`,
    labelled('Why', why),
    correct && `**Correct:**\n\n${codeBlock(correct)}`,
  );
}

function renderSettings({ settings, mcp_tools: tools, inputs, core }: Guide): string {
  return paragraphs(
    labelled('Estimated duration', settings.estimated_duration),
    labelledList('Inputs', inputs.map(renderInput)),
    tools !== 'auto' && (labelledList('Tools', tools.map(code)) ?? '**Tools:** none'),
    labelled('Sections in a prompt', core?.join(', ')),
  );
}

function renderInput({ name, type, required, default: fallback, description }: InputDeclaration): string {
  const facts = [type, required ? 'required' : 'optional', fallback !== undefined && `default ${asText(fallback)}`];
  return `${code(name)} (${facts.filter(Boolean).join(', ')})${description ? `: ${description}` : ''}`;
}
