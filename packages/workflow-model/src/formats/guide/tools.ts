import type { DocumentPath } from '../../diagnostics/report.ts';
import type { ApprovalRule } from '../../plan/approval-rule.ts';
import { rulesOfGates } from '../approval.ts';
import type { Guide, GuideStep } from './guide.ts';

export interface Safeguards {
  readonly gated: boolean;
  readonly approvals?: readonly ApprovalRule[];
  readonly dangerous: boolean;
}

export interface GuideTool extends Safeguards {
  /** As the guide writes it. `resolveToolName` finds its server. */
  readonly name: string;
}

export interface ToolMention {
  readonly name: string;
  readonly at: DocumentPath;
  readonly step?: GuideStep;
}

type Marked = Pick<GuideStep, 'tool' | 'dangerous' | 'requires_approval'>;

/** The tools that `mcp_tools` loads. A tool that any step marks as gated or dangerous has that mark here. */
export function listGuideTools(guide: Guide): GuideTool[] {
  const names = guide.mcp_tools === 'auto' ? toolMentions(guide).map(({ name }) => name) : guide.mcp_tools;
  const marks = [...guide.tool_guide, ...guide.jobs.flatMap(({ steps }) => steps)].filter(isMarked);
  return [...new Set(names)].map((name) => ({ name, ...safeguardsAmong(guide, name, marks) }));
}

/** In a run, a step has its own safeguards and those of its tool's entry in `tool_guide`. */
export function safeguardsOf(guide: Guide, step: Marked & { readonly tool: string }): Safeguards {
  return safeguardsAmong(guide, step.tool, [step, ...guide.tool_guide.filter(isMarked)]);
}

export function toolMentions(guide: Guide): ToolMention[] {
  const mention = (name: string | undefined, at: DocumentPath, step?: GuideStep): ToolMention[] =>
    name === undefined ? [] : [{ name, at, ...(step && { step }) }];
  return [
    ...guide.jobs.flatMap(({ id, steps }) =>
      steps.flatMap((step, index) => mention(step.tool, ['jobs', id, 'steps', index, 'tool'], step)),
    ),
    ...guide.tool_guide.flatMap(({ tool }, index) => mention(tool, ['tool_guide', index, 'tool'])),
    ...guide.examples.flatMap(({ flow }, example) =>
      flow.flatMap(({ tool }, index) => mention(tool, ['examples', example, 'flow', index, 'tool'])),
    ),
    ...(guide.mcp_tools === 'auto'
      ? []
      : guide.mcp_tools.flatMap((name, index) => mention(name, ['mcp_tools', index]))),
  ];
}

function isMarked({ dangerous, requires_approval }: Marked): boolean {
  return dangerous === true || Boolean(requires_approval);
}

function safeguardsAmong(guide: Guide, name: string, marks: readonly Marked[]): Safeguards {
  // `crm-refund` and `refund` may be the same tool, so a safeguard on either spelling applies to both.
  const own = marks.filter(
    ({ tool }) => tool && (tool === name || tool.endsWith(`-${name}`) || name.endsWith(`-${tool}`)),
  );
  return {
    gated: own.some((mark) => mark.requires_approval),
    ...rulesOfGates(...own.map((mark) => mark.requires_approval)),
    dangerous: guide.settings.dangerous === true || own.some((mark) => mark.dangerous),
  };
}
