export { BelayError, errorCode, messageOf } from './belay-error.ts';
export type { Diagnostic } from './diagnostics/diagnostic.ts';
export { formatDiagnostic, printable } from './diagnostics/format-diagnostic.ts';
export {
  type DocumentPath,
  type Findings,
  formatPath,
  type Problem,
  Report,
  type Severity,
} from './diagnostics/report.ts';
export { didYouMean, suggest } from './diagnostics/suggest.ts';
export { listNames, quote } from './diagnostics/wording.ts';
export { decodeDocument, decodeText } from './document/decode-text.ts';
export type { Document } from './document/document.ts';
export { AS_SAVED, DEEPEST_DOCUMENT, DEFAULT_DOCUMENT_LIMITS, type DocumentLimits } from './document/limits.ts';
export { looksLikeJson } from './document/parse-json.ts';
export { type ReadOptions, type ReadResult, readDocument } from './document/read-document.ts';
export { toYaml } from './document/to-yaml.ts';
export { escapePattern } from './escape-pattern.ts';
export { variable } from './expressions/build.ts';
export { checkCondition, checkExpression, checkTemplate, type ExpressionCheck } from './expressions/cel/check.ts';
export { findExpressions } from './expressions/cel/embedded.ts';
export { type ExpressionFunction, listExpressionFunctions } from './expressions/cel/functions.ts';
export type { EvaluateOptions } from './expressions/cel/interpret.ts';
export { Meter, MOST_EXPRESSION_WORK } from './expressions/cel/meter.ts';
export type { ExpressionProblem, ExpressionRead } from './expressions/cel/parse.ts';
export { evaluateCondition, evaluateExpression, evaluateTemplate } from './expressions/cel/standalone.ts';
export { type EnvSlot, fillEnvSlots, findEnvSlots } from './expressions/env-slots.ts';
export { asText, evaluate, type Scope } from './expressions/evaluate.ts';
export { readPath } from './expressions/read-path.ts';
export { approvalSchema, gateSchema, readGate, rulesOfGates, toApprovalRule } from './formats/approval.ts';
export { callOptionsSchema } from './formats/call-options.ts';
export { UNDO_SUFFIX } from './formats/compensate.ts';
export { type Compilation, type CompileOptions, compileWorkflow } from './formats/compile-workflow.ts';
export { type NameInScope, namesInScope, renameInExpressions } from './formats/edit-expressions.ts';
export { isTestFileName, isWorkflowFileName } from './formats/file-names.ts';
export { graphJsonSchema } from './formats/graph/schema.ts';
export { CHAT_STEPS } from './formats/guide/chat/chat-steps.ts';
export { planGuideCall } from './formats/guide/chat/plan-call.ts';
export { planChat } from './formats/guide/chat/plan-chat.ts';
export { type OfferedTool, offerTools, type ServedTool } from './formats/guide/chat/served-tool.ts';
export type * from './formats/guide/guide.ts';
export { checkOrder, type OrderState, type OrderVerdict, START_OF_ORDER } from './formats/guide/order-check.ts';
export { type GuideOptions, type GuideReading, readGuide } from './formats/guide/read-guide.ts';
export {
  GUIDANCE_TOOL,
  type GuidePrompt,
  renderGuidance,
  renderGuideMarkdown,
  renderGuidePrompt,
  renderGuideYaml,
} from './formats/guide/render.ts';
export { guideJsonSchema } from './formats/guide/schema.ts';
export { type GuideTool, listGuideTools } from './formats/guide/tools.ts';
export { workflowIdSchema } from './formats/identifiers.ts';
export { type InputSchema, inputSchemaOf, splitJob, takesJob } from './formats/input-schema.ts';
export { checkInput, type InputCheck } from './formats/inputs.ts';
export { chooseJob } from './formats/jobs.ts';
export { readReconcile, reconcileField, reconcileSchema, toReconcileRule } from './formats/reconcile.ts';
export {
  asLabel,
  evaluateRunKeys,
  type Labels,
  LONGEST_LABEL,
  labelProblem,
  MOST_LABELS,
  runKeysForChat,
  runKeysProblem,
  tooManyLabels,
} from './formats/run-keys.ts';
export { modelChoice } from './formats/steps/agents/model-keys.ts';
export { isWorkflowTool } from './formats/steps/agents/team.ts';
export { stepsJsonSchema } from './formats/steps/schema.ts';
export { inputOfTick } from './formats/triggers.ts';
export { chooseWebhook } from './formats/webhook-expressions.ts';
export type * from './plan/approval-rule.ts';
export { eventInterests, fixedEventName, soleWaits } from './plan/awaited-events.ts';
export type * from './plan/blocks.ts';
export type * from './plan/expression.ts';
export type * from './plan/model-turn.ts';
export type * from './plan/plan.ts';
export { planToolCall } from './plan/plan-tool-call.ts';
export type { Sampling } from './plan/sampling.ts';
export * from './plan/shortening.ts';
export { messagesOf, type ThreadMessage } from './plan/thread-messages.ts';
export { threadNameFault } from './plan/thread-name.ts';
export { listBlocks } from './plan/walk.ts';
export { schemaFault, schemaProblems } from './schemas/check-value.ts';
export { bareNumberText, numbersForSchema, withNumericBounds } from './schemas/long-numbers.ts';
export { requiredNames } from './schemas/missing-fields.ts';
export { withSchemaTypes } from './schemas/schema-types.ts';
export { withoutArguments } from './schemas/without-arguments.ts';
export { type Checking, checkShape } from './shape/check-shape.ts';
export {
  anyMapping,
  anyValue,
  duration,
  headerFields,
  listOf,
  named,
  positiveDuration,
  quantity,
  toJsonSchema,
} from './shape/fields.ts';
export type { CatalogServer, CatalogTool, LeftOutTool, ToolCatalog, ToolListing } from './tools/catalog.ts';
export { checkPeers } from './tools/check-peers.ts';
export { checkTools } from './tools/check-tools.ts';
export { completeCatalog, resolveToolName, type ToolResolution, toolsMeant } from './tools/resolve-tool-name.ts';
export { probeTarget, type ServiceBindings, serversUsed, toolsWanted } from './tools/tool-uses.ts';
export { describeBudget, formatCost } from './values/cost.ts';
export { Ticks } from './values/cron.ts';
export { parseDuration } from './values/duration.ts';
export * from './values/event-address.ts';
export { groupBy } from './values/group-by.ts';
export * from './values/json.ts';
export {
  compareNumbers,
  isLongInteger,
  isLongNumber,
  isNumeric,
  quoteLongNumbers,
  readNumber,
} from './values/numbers.ts';
export { parseMoment } from './values/times.ts';
export { DEEPEST_VALUE, weigh } from './values/weigh.ts';
export { withinWork } from './values/work.ts';
