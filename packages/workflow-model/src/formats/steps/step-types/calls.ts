import { z } from 'zod';
import { apply, isLiteral, literal, mapping } from '../../../expressions/build.ts';
import type { CallBlock, CallTarget } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { anyValue, word } from '../../../shape/fields.ts';
import { isJsonObject, type Json } from '../../../values/json.ts';
import { callOptionsSchema, compileCallOptions } from '../../call-options.ts';
import { workflowIdSchema } from '../../identifiers.ts';
import { reconcileField } from '../../reconcile.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

const DEFAULT_RESULTS = 10;

const callFields = { ...callOptionsSchema.shape, ...flowFields };
const argumentsField = anyValue.meta({ type: ['object', 'string'] }).optional();

const callSchema = z.strictObject({
  ...baseFields('call'),
  service: word.describe('A service in belay.yaml, else the MCP server of that name.'),
  method: word,
  input: argumentsField,
  reconcile: reconcileField,
  ...callFields,
});

export const call = stepType(callSchema, (written, step) => {
  const target = { kind: 'service', service: written.service, method: written.method } as const;
  const block = callBlock(step, written, target, compileArguments(step, written.input, 'input'));
  return { block: { ...block, sites: sitesOf(step, 'service', 'method', 'input') } };
});

const mcpSchema = z.strictObject({
  ...baseFields('mcp'),
  server: word.describe('A built-in MCP server, or one in belay.yaml or under mcp_servers.'),
  tool: word,
  arguments: argumentsField,
  reconcile: reconcileField,
  ...callFields,
});

export const mcp = stepType(mcpSchema, (written, step) => {
  const target = { kind: 'tool', server: written.server, tool: written.tool } as const;
  const block = callBlock(step, written, target, compileArguments(step, written.arguments, 'arguments'));
  return { block: { ...block, sites: sitesOf(step, 'server', 'tool', 'arguments') } };
});

const workflowSchema = z.strictObject({
  ...baseFields('workflow'),
  workflow_id: workflowIdSchema.describe('A registered workflow, which runs as a child.'),
  job: word.optional().describe('For a guide: the job that the child does.'),
  input: argumentsField,
  ...callFields,
});

export const workflow = stepType(workflowSchema, (written, step) => {
  const { workflow_id: id, job } = written;
  const target = { kind: 'workflow', workflow: id, ...(job !== undefined && { job }) } as const;
  return { block: callBlock(step, written, target, compileArguments(step, written.input, 'input')) };
});

const a2aSchema = z.strictObject({
  ...baseFields('a2a'),
  agent: word.describe('One of a2a_agents in belay.yaml.'),
  skill: word.optional(),
  input: anyValue.optional().describe('Sent as data.'),
  message: z.string().min(1).optional().describe('Sent as text.'),
  reconcile: reconcileField,
  ...callFields,
});

export const a2a = stepType(a2aSchema, (written, step) => {
  const { agent, skill, input = null, message } = written;
  if (skill === undefined && input === null && message === undefined) {
    const hint = 'Add "message", "input" or "skill".';
    step.error([], { code: 'missing_key', message: 'The step has nothing to send to the agent.', hint });
  }
  step.roster.peers.add(agent, step.locate(['agent']));
  const values = mapping({
    ...(skill !== undefined && { skill: step.variables.text(skill, ['skill']) }),
    ...(input !== null && { input: step.variables.value(input, ['input']) }),
    ...(message !== undefined && { message: step.variables.text(message, ['message']) }),
  });
  return { block: callBlock(step, written, { kind: 'a2a', agent }, values) };
});

const searchSchema = z.strictObject({
  ...baseFields('file_search'),
  query: word,
  files: z
    .union([word, z.array(word).min(1)], { error: 'must be a path or a glob, or a list of them' })
    .optional()
    .describe('Paths or globs in the workspace. Default: all of it.'),
  max_results: anyValue.meta({ type: ['integer', 'string'] }).optional(),
  ...callFields,
});

export const fileSearch = stepType(searchSchema, (written, step) => {
  const files = step.variables.value(written.files ?? '.', ['files']);
  const most = step.variables.value(written.max_results ?? DEFAULT_RESULTS, ['max_results']);
  const fields = Object.entries({
    query: step.variables.text(written.query, ['query']),
    files: apply('flatten', apply('as_list', files), literal(1)),
    max_results: isLiteral(most) ? literal(step.check(z.int().min(1), most.value, ['max_results']) ?? null) : most,
  });
  return { block: callBlock(step, written, { kind: 'search' }, { kind: 'object', fields }) };
});

function callBlock(
  step: StepContext,
  written: z.output<typeof callOptionsSchema> & { readonly reconcile?: Json | undefined },
  target: CallTarget,
  values: Expression,
): CallBlock {
  const reconcile = step.reconcile(written.reconcile, target.kind === 'a2a' ? 'agent' : 'tool');
  return {
    kind: 'call',
    ...step.header,
    target,
    arguments: values,
    options: { ...compileCallOptions(written), ...reconcile },
  };
}

function compileArguments(step: StepContext, written: Json | undefined, key: string): Expression {
  if (written === undefined || written === null || written === '') return literal({});
  const values = step.variables.value(written, [key]);
  if (isJsonObject(written) || values.kind === 'path' || values.kind === 'cel') return values;
  const message = `"${key}" must be a mapping of names to values, or one reference to such a mapping.`;
  step.error([key], { code: 'bad_value', message, hint: 'Give each value a name.' });
  return values;
}

function sitesOf(step: StepContext, server: string, tool: string, values: string): CallBlock['sites'] {
  return { server: step.locate([server]), tool: step.locate([tool]), arguments: step.locate([values], 'key') };
}
