import { z } from 'zod';
import type { DocumentPath } from '../../../diagnostics/report.ts';
import { apply, isLiteral, literal, mapping } from '../../../expressions/build.ts';
import type { CallBlock, CallTarget } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { anyValue, word } from '../../../shape/fields.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../values/json.ts';
import { callOptionsSchema, compileCallOptions } from '../../call-options.ts';
import { compensateField, readCompensate, typeOfCompensate, undoHeader } from '../../compensate.ts';
import { workflowIdSchema } from '../../identifiers.ts';
import { reconcileField, traceProbeReads } from '../../reconcile.ts';
import { callOnThread, compileThread, threadField } from '../agents/thread.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields, type Lowered } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

const DEFAULT_RESULTS = 10;

/** Where a call is written: in a step itself, or with `at` in its `compensate`. */
interface CallPlace {
  readonly step: StepContext;
  readonly header: Pick<CallBlock, 'id' | 'step' | 'position' | 'output' | 'outputSchema'>;
  readonly at: DocumentPath;
}

const argumentsField = anyValue.meta({ type: ['object', 'string'] }).optional();

const serviceCall = z.strictObject({
  service: word.describe('A service in belay.yaml, else the MCP server of that name.'),
  method: word,
  input: argumentsField,
  reconcile: reconcileField,
  ...callOptionsSchema.shape,
});

function compileService(place: CallPlace, written: z.output<typeof serviceCall>): CallBlock {
  const target = { kind: 'service', service: written.service, method: written.method } as const;
  const block = callBlock(place, written, target, compileArguments(place, written.input, 'input'));
  return { ...block, sites: sitesOf(place, 'service', 'method', 'input') };
}

const toolCall = z.strictObject({
  server: word.describe('A built-in MCP server, or one in belay.yaml or under mcp_servers.'),
  tool: word,
  arguments: argumentsField,
  reconcile: reconcileField,
  ...callOptionsSchema.shape,
});

function compileTool(place: CallPlace, written: z.output<typeof toolCall>): CallBlock {
  const target = { kind: 'tool', server: written.server, tool: written.tool } as const;
  const block = callBlock(place, written, target, compileArguments(place, written.arguments, 'arguments'));
  return { ...block, sites: sitesOf(place, 'server', 'tool', 'arguments') };
}

const childCall = z.strictObject({
  workflow_id: workflowIdSchema.describe('A registered workflow, which runs as a child.'),
  job: word.optional().describe('For a guide: the job that the child does.'),
  input: argumentsField,
  ...callOptionsSchema.shape,
});

function compileChild(place: CallPlace, written: z.output<typeof childCall>): CallBlock {
  const { workflow_id: id, job } = written;
  const target = { kind: 'workflow', workflow: id, ...(job !== undefined && { job }) } as const;
  return callBlock(place, written, target, compileArguments(place, written.input, 'input'));
}

const agentCall = z.strictObject({
  agent: word.describe('One of a2a_agents in belay.yaml.'),
  skill: word.optional(),
  input: anyValue.optional().describe('Sent as data.'),
  message: z.string().min(1).optional().describe('Sent as text.'),
  reconcile: reconcileField,
  ...callOptionsSchema.shape,
});

function compileAgent(place: CallPlace, written: z.output<typeof agentCall>): CallBlock {
  const { step, at } = place;
  const { agent, skill, input = null, message } = written;
  if (skill === undefined && input === null && message === undefined) {
    const hint = 'Add "message", "input" or "skill".';
    step.error(at, { code: 'missing_key', message: 'The step has nothing to send to the agent.', hint });
  }
  step.roster.peers.add(agent, step.locate([...at, 'agent']));
  const values = mapping({
    ...(skill !== undefined && { skill: step.variables.text(skill, [...at, 'skill']) }),
    ...(input !== null && { input: step.variables.value(input, [...at, 'input']) }),
    ...(message !== undefined && { message: step.variables.text(message, [...at, 'message']) }),
  });
  return callBlock(place, written, { kind: 'a2a', agent }, values);
}

/** A `compensate` is a call of its step's type, unless it names another of these. */
const undoFields = { type: z.enum(['mcp', 'call', 'a2a', 'workflow']).optional(), description: z.string().optional() };
const UNDO = {
  call: serviceCall.extend(undoFields),
  mcp: toolCall.extend(undoFields),
  workflow: childCall.extend(undoFields),
  a2a: agentCall.extend(undoFields),
};

const stepFields = {
  compensate: compensateField(
    z.union([
      UNDO.mcp.partial({ server: true }),
      UNDO.call.partial({ service: true }),
      UNDO.a2a.partial({ agent: true }),
      UNDO.workflow,
    ]),
  ),
  ...flowFields,
};

export const call = stepType(
  z.strictObject({ ...baseFields('call'), ...serviceCall.shape, ...stepFields }),
  (written, step) => lowerCall(step, written, compileService),
);

export const mcp = stepType(
  z.strictObject({ ...baseFields('mcp'), ...toolCall.shape, ...stepFields }),
  (written, step) => lowerCall(step, written, compileTool),
);

export const workflow = stepType(
  z.strictObject({ ...baseFields('workflow'), ...childCall.shape, ...stepFields }),
  (written, step) => lowerCall(step, written, compileChild),
);

export const a2a = stepType(
  z.strictObject({ ...baseFields('a2a'), ...agentCall.shape, thread: threadField, ...stepFields }),
  (written, step) => {
    const thread = compileThread(step, written.thread);
    const { block } = lowerCall(step, written, compileAgent);
    return { block: thread ? callOnThread(block, literal(written.agent), thread) : block };
  },
);

function lowerCall<Written extends { readonly type: string; readonly compensate?: Json | undefined }>(
  step: StepContext,
  written: Written,
  compile: (place: CallPlace, written: Written) => CallBlock,
): Lowered & { readonly block: CallBlock } {
  const block = compile({ step, header: step.header, at: [] }, written);
  const { compensate: given = null, type } = written;
  const compensate = given === null ? undefined : compileUndo(step, block, typeOfCompensate(given) ?? type, given);
  traceProbeReads(step.checking, block, step.pathOf([]));
  if (compensate) traceProbeReads(step.checking, compensate, step.pathOf(['compensate']));
  return { block: compensate ? { ...block, compensate } : block };
}

function compileUndo(step: StepContext, undone: CallBlock, type: string, given: Json): CallBlock | undefined {
  const { target } = undone;
  const at = ['compensate'];
  const place = { step, header: undoHeader(step.checking, undone.step, step.pathOf(at)), at };
  const tool = target.kind === 'tool' || target.kind === 'service' ? target : undefined;
  const server = tool?.kind === 'tool' ? tool.server : tool?.service;
  step.variables.enterCompensate(undone.output, tool);
  function compileAs<Written>(
    schema: z.ZodType<Written>,
    compile: (place: CallPlace, written: Written) => CallBlock,
    defaults: JsonObject,
  ): CallBlock | undefined {
    const written = readCompensate(step.checking, schema, given, step.pathOf(at), defaults);
    return written && compile(place, written);
  }
  if (type === 'workflow') return compileAs(UNDO.workflow, compileChild, {});
  if (type === 'a2a') return compileAs(UNDO.a2a, compileAgent, target.kind === 'a2a' ? { agent: target.agent } : {});
  if (type === 'call') return compileAs(UNDO.call, compileService, server === undefined ? {} : { service: server });
  return compileAs(UNDO.mcp, compileTool, server === undefined ? {} : { server });
}

const searchSchema = z.strictObject({
  ...baseFields('file_search'),
  query: word,
  files: z
    .union([word, z.array(word).min(1)], { error: 'must be a path or a glob, or a list of them' })
    .optional()
    .describe('Paths or globs in the workspace. Default: all of it.'),
  max_results: anyValue.meta({ type: ['integer', 'string'] }).optional(),
  ...callOptionsSchema.shape,
  ...flowFields,
});

export const fileSearch = stepType(searchSchema, (written, step) => {
  const files = step.variables.value(written.files ?? '.', ['files']);
  const most = step.variables.value(written.max_results ?? DEFAULT_RESULTS, ['max_results']);
  const fields = Object.entries({
    query: step.variables.text(written.query, ['query']),
    files: apply('flatten', apply('as_list', files), literal(1)),
    max_results: isLiteral(most) ? literal(step.check(z.int().min(1), most.value, ['max_results']) ?? null) : most,
  });
  return {
    block: callBlock({ step, header: step.header, at: [] }, written, { kind: 'search' }, { kind: 'object', fields }),
  };
});

function callBlock(
  { step, header, at }: CallPlace,
  written: z.output<typeof callOptionsSchema> & { readonly reconcile?: Json | undefined },
  target: CallTarget,
  values: Expression,
): CallBlock {
  const reconcile = step.reconcile(written.reconcile, target.kind === 'a2a' ? 'agent' : 'tool', at);
  return {
    kind: 'call',
    ...header,
    target,
    arguments: values,
    options: { ...compileCallOptions(written), ...reconcile },
  };
}

function compileArguments({ step, at }: CallPlace, written: Json | undefined, key: string): Expression {
  if (written === undefined || written === null || written === '') return literal({});
  const values = step.variables.value(written, [...at, key]);
  if (isJsonObject(written) || values.kind === 'path' || values.kind === 'cel') return values;
  const message = `"${key}" must be a mapping of names to values, or one reference to such a mapping.`;
  step.error([...at, key], { code: 'bad_value', message, hint: 'Give each value a name.' });
  return values;
}

function sitesOf({ step, at }: CallPlace, server: string, tool: string, values: string): CallBlock['sites'] {
  const locate = (key: string, part?: 'key') => step.locate([...at, key], part);
  return { server: locate(server), tool: locate(tool), arguments: locate(values, 'key') };
}
