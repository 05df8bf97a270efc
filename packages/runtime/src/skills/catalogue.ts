import { BelayError, type Json, toJsonSchema } from '@belay/workflow-model';
import { z } from 'zod';
import { type Principal, requireScope, type ScopeName } from '../access/principal.ts';
import { jsonValue } from '../json-value.ts';
import { wordIssue } from '../word-issue.ts';
import { SKILL_RESULTS } from './skill-results.ts';

export const FORMATS = ['steps', 'graph', 'guide'] as const;

const source = z.string().min(1).describe("The workflow's text, as YAML or JSON.");
const cases = z.array(jsonValue).min(1).describe('As under `cases` in a test file.');

export const generateRequestSchema = z.strictObject({
  description: z.string().trim().min(1).describe('What the workflow should do.'),
  format: z.enum(FORMATS).default('steps'),
});

/** Any one of a skill's scopes is enough. */
export const SKILLS = {
  introspect: {
    description:
      "Lists this agent's skills, the workflow formats, the published workflows, the MCP servers and the agents.",
    scopes: ['read'],
    input: z.strictObject({}),
  },
  generate: {
    description: 'Has a model write a workflow from a description and the real tools, and repair what the checks find.',
    scopes: ['run', 'write'],
    input: generateRequestSchema,
  },
  build: {
    description: 'Compiles a workflow, and checks it against the live tools.',
    scopes: ['read', 'write'],
    input: z.strictObject({ source }),
  },
  test: {
    description: 'Runs test cases against a workflow, with mocks in place of its calls.',
    scopes: ['read', 'write'],
    input: z
      .strictObject({ source: source.optional(), workflow_id: z.string().optional(), cases })
      .refine(
        (input) => (input.source === undefined) !== (input.workflow_id === undefined),
        'must have either "source" or "workflow_id"',
      ),
  },
  commit: {
    description: 'Publishes a workflow as a new revision, if it builds and its cases pass.',
    scopes: ['write'],
    input: z.strictObject({ source, cases: z.array(jsonValue).optional() }),
  },
  upgrade: {
    description: 'Rewrites a workflow to the current schema, keeping its comments.',
    scopes: ['read', 'write'],
    input: z.strictObject({ source }),
  },
} satisfies Record<string, { description: string; scopes: ScopeName[]; input: z.ZodType }>;

export type SkillName = keyof typeof SKILLS;

export function isSkillName(name: string): name is SkillName {
  return Object.hasOwn(SKILLS, name);
}

export function describeSkills() {
  return Object.keys(SKILLS)
    .filter(isSkillName)
    .map((id) => {
      const { description, scopes, input } = SKILLS[id];
      const [inputSchema, outputSchema] = [toJsonSchema(input, id), toJsonSchema(SKILL_RESULTS[id], id)];
      return { id, description, scopes, inputSchema, outputSchema };
    });
}

/**
 * Checks the caller's scopes and the input for a skill. The worker that runs the skill does not check the scopes again.
 */
export function checkSkillRequest(principal: Principal, skill: SkillName, input: Json): void {
  requireScope(principal, ...SKILLS[skill].scopes);
  const { data, error } = SKILLS[skill].input.safeParse(input, { error: wordIssue });
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${['input', ...path].join('.')}: ${message}`);
    throw new BelayError('invalid_input', `The input does not fit the skill "${skill}". ${problems.join('; ')}.`);
  }
  if ('workflow_id' in data) requireScope(principal, 'read');
}
