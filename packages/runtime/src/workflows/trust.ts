import type { Diagnostic, Plan } from '@belay/workflow-model';

export interface Allowances {
  readonly hosts: readonly string[];
  readonly env: readonly string[];
}

/** What a submitted document asks for that only the operator's own may have. */
export function trustErrors(plan: Plan, source: string, allow: Allowances): Diagnostic[] {
  return plan.env
    .filter((name) => !allow.env.includes(name))
    .map((name) => ({
      code: 'not_allowed',
      message: `A submitted workflow may not read the environment variable ${name}.`,
      file: null,
      ...firstMention(source, `${name}}`),
      path: '',
      hint: `Add ${name} to allow.env in belay.yaml.`,
    }));
}

function firstMention(source: string, text: string): { line: number; column: number } {
  const lines = source.slice(0, Math.max(source.indexOf(text), 0)).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
