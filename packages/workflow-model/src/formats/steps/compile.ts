import type { DocumentLimits } from '../../document/limits.ts';
import type { Plan } from '../../plan/plan.ts';
import { type Checking, checkShape } from '../../shape/check-shape.ts';
import { asList } from '../../shape/coerce.ts';
import { later } from '../../shape/fields.ts';
import { isJsonObject } from '../../values/json.ts';
import { slugOf } from '../identifiers.ts';
import { compileInputs } from '../inputs.ts';
import { runKeysLater } from '../run-keys.ts';
import { Roster } from './agents/roster.ts';
import { checkReachability } from './checks/reachability.ts';
import { checkVariables } from './checks/variables.ts';
import { refuseDraftDialect } from './draft-dialect.ts';
import { FlowBuilder } from './flow-builder.ts';
import { lowerSteps } from './lower-steps.ts';
import { findOptionalFields } from './optional-fields.ts';
import { outlineSteps } from './outline.ts';
import { ALL_VARIABLES } from './references.ts';
import { headerSchema } from './schema.ts';
import { compileServers } from './servers.ts';
import { STEP_TYPES } from './step-types/index.ts';
import { Survey } from './survey.ts';
import { traceReads } from './trace-reads.ts';

/** Each part is checked by itself, so that a broken one hides no problem of the others. */
const topSchema = headerSchema.extend({
  steps: later,
  mcp_servers: later,
  agents: later,
  tools: later,
  triggers: later,
  ...runKeysLater,
});

export function compileSteps(checking: Checking, limits: DocumentLimits): Plan | null {
  const top = isJsonObject(checking.document.value) ? checking.document.value : {};
  if (refuseDraftDialect(checking, asList(top.steps))) return null;
  const header = checkShape(checking, topSchema, top);
  const roster = new Roster(checking, top);
  const inputs = compileInputs(checking, header?.inputs);
  const servers = compileServers(checking, top.mcp_servers);

  const outline = outlineSteps(checking, top, limits, STEP_TYPES);
  if (outline === undefined) return null;
  const survey = new Survey(checking, outline, roster);
  survey.optionalFields = findOptionalFields(outline, inputs);
  const flow = lowerSteps(survey, new FlowBuilder(outline.top));
  checkVariables(survey, header?.inputs && inputs);
  checkReachability(survey);
  if (checking.trace) traceReads(survey, checking.trace);

  const locals = [...(flow.locals ?? []), ...roster.variables];
  const name = header?.name ?? '';
  return {
    format: 'steps',
    id: header?.id ?? slugOf(name),
    name,
    ...(header?.description ? { description: header.description } : {}),
    inputs,
    env: [],
    ...(header?.timeout !== undefined && { timeoutMs: header.timeout }),
    ...(servers.length > 0 && { servers }),
    ...roster.needs,
    root: { ...flow, ...(locals.length > 0 && { locals }), result: ALL_VARIABLES },
  };
}
