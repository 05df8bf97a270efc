import type { CallTarget, JsonObject } from '@belay/workflow-model';
import type { CallProgress } from './call-progress.ts';

export function targetName(target: CallTarget): string {
  switch (target.kind) {
    case 'tool':
      return `${target.server}.${target.tool}`;
    case 'service':
      return `${target.service}.${target.method}`;
    case 'workflow':
      return `the workflow ${target.workflow}`;
    case 'a2a':
    case 'handoff':
      return `the agent ${target.agent}`;
    case 'model':
      return 'the model';
    case 'moderation':
      return 'the moderation service';
    case 'skill':
      return `the skill ${target.skill}`;
    case 'tool_lookup':
      return 'the search for tools';
    case 'search':
      return 'the file search';
  }
}

/** What a work item shows of the call. */
export function describeCall(progress: CallProgress): JsonObject {
  const { kind: _, ...named } = progress.target;
  return { ...named, arguments: progress.arguments };
}
