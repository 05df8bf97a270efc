import { BRIEF_WAIT_MS, type Principal, type ServedAgents, type ToolDescription } from '@belay/runtime';
import { BelayError, type CallTarget } from '@belay/workflow-model';

type AgentTool = { readonly target: CallTarget; readonly listed: ToolDescription };

/**
 * Adds an agent's own description and skills to its tool's, so that a model can choose it and a search can find it.
 * While the card cannot be read, the tool is listed without them.
 */
export async function withCard<Tool extends AgentTool>(
  served: ServedAgents,
  principal: Principal,
  tool: Tool,
): Promise<Tool> {
  const { target, listed } = tool;
  if (target.kind !== 'a2a') return tool;
  try {
    const card = await served.profile(principal, { kind: 'agent', name: target.agent }, BRIEF_WAIT_MS);
    const skills = card.skills.map(({ id, description }) => `- ${id}${description && `: ${description}`}`);
    const lines = [listed.description, card.description, skills.length > 0 && 'Its skills:', ...skills];
    return { ...tool, listed: { ...listed, description: lines.filter(Boolean).join('\n') } };
  } catch (error) {
    if (error instanceof BelayError) return tool;
    throw error;
  }
}
