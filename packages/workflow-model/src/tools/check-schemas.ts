import { type DocumentPath, type Findings, type Problem, Report, type Site } from '../diagnostics/report.ts';
import { suggest } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';
import type { Inspection } from '../formats/inspect-workflow.ts';
import type { ToolTarget, TracedCall, TracedRead } from '../formats/trace.ts';
import { followPath, hintForStray } from '../schemas/follow-path.ts';
import { requiredNames } from '../schemas/missing-fields.ts';
import { fieldsOf } from '../schemas/shapes.ts';
import type { CatalogTool, ToolCatalog } from './catalog.ts';
import { argumentProblems, listArguments, missingArguments } from './check-arguments.ts';
import { explainMissing } from './check-tools.ts';
import { addressOf, findTool } from './find-tool.ts';
import type { ServiceBindings } from './tool-uses.ts';

/** A call or a reference that could not be checked, because no schema describes it. */
export interface Unchecked extends Site {
  readonly file: string | null;
  readonly reason: string;
}

export interface SchemaFindings extends Findings {
  readonly unchecked: readonly Unchecked[];
}

export interface SchemaOptions {
  readonly services?: ServiceBindings;
  /** Reports errors in place of warnings, both for problems that are not certain and for problems in a guide. */
  readonly strict?: boolean | undefined;
}

/**
 * Checks arguments against the tools' input schemas, and references against their output schemas. A schema may be
 * wrong about its tool, so this is for validation alone, and never refuses a launch.
 */
export function checkSchemas(workflow: Inspection, catalog: ToolCatalog, options: SchemaOptions = {}): SchemaFindings {
  const check = new SchemaCheck(workflow, catalog, options);
  for (const call of workflow.trace.calls) if (!check.report.isFull()) check.call(call);
  for (const read of workflow.trace.reads) if (!check.report.isFull()) check.read(read);
  const unchecked = check.unchecked.toSorted((a, b) => a.line - b.line || a.column - b.column);
  return { ...check.report.findings(), unchecked };
}

class SchemaCheck {
  readonly report: Report;
  readonly unchecked: Unchecked[] = [];
  readonly #workflow: Inspection;
  readonly #catalog: ToolCatalog;
  readonly #services: ServiceBindings;
  readonly #strict: boolean;

  constructor(workflow: Inspection, catalog: ToolCatalog, { services = new Map(), strict = false }: SchemaOptions) {
    this.report = new Report(workflow.file);
    this.#workflow = workflow;
    this.#catalog = catalog;
    this.#services = services;
    this.#strict = strict;
  }

  call({ step, target, arguments: values, at }: TracedCall): void {
    const { document } = this.#workflow;
    const tool = this.#toolOf(target);
    const given = listArguments(values);
    if (!tool) return this.#skip(at, `Nothing describes the arguments of ${quote(nameOf(target))}.`);
    if (!given) return this.#skip(at, `The arguments of ${quote(tool.name)} are known only when the step runs.`);
    // `checkTools` already reports the missing arguments in the schema's own `required`. Nothing is reported for a
    // guide or an agent's tool, where a person or a model supplies what is missing.
    const deeper = missingArguments(tool, given).filter((name) => !requiredNames(tool.inputSchema).includes(name));
    for (const name of step === null || target.kind === 'named' ? [] : deeper) {
      const strays = given.map(({ path }) => path.join('.'));
      this.#add(false, explainMissing(step ?? '', tool.name, name, strays), () => document.locate(at, 'key'));
    }
    for (const { path, isUncertain = false, ...problem } of argumentProblems(tool, given)) {
      const part = problem.code === 'unknown_argument' ? 'key' : 'value';
      this.#add(isUncertain, problem, () => document.locate([...at, ...path], part));
    }
  }

  read({ at, written, offset, sources, isCertain, path }: TracedRead): void {
    const shown = quote(written.join('.'));
    const tools = sources.map((source) => this.#toolOf(source));
    const ends = tools.map((tool) => followPath(tool?.outputSchema ?? true, path));
    if (ends.length === 0 || ends.some(({ kind }) => kind === 'found')) return;
    const open = ends.findIndex(({ kind }) => kind === 'open');
    const source = sources[Math.max(open, 0)];
    const name = quote(source ? nameOf(source) : '');
    const strays = ends.filter((end) => end.kind === 'stray');
    const [stray] = strays;
    if (open >= 0 || !stray) {
      const why = tools[open]?.outputSchema
        ? `the output schema of ${name} leaves open`
        : `${name} gives, which has no output schema`;
      return this.#skip(at, `${shown} reads what ${why}.`);
    }
    if (!isCertain) return this.#skip(at, `${shown} is not in the result of ${name}, but may come from elsewhere.`);
    const { isUncertain, ...problem } = explainStray(shown, name, stray, strays);
    this.#add(isUncertain, problem, () => this.#workflow.document.locateReference(at, written, offset));
  }

  #toolOf(target: ToolTarget): CatalogTool | undefined {
    return findTool(this.#catalog, addressOf(target, this.#catalog, this.#services));
  }

  #add(isUncertain: boolean, problem: Problem, locate: () => Site): void {
    const isLenient = isUncertain || this.#workflow.plan.format === 'guide';
    const severity = isLenient && !this.#strict ? 'warning' : 'error';
    if (!this.report.isFull(severity)) this.report.add(severity, locate(), problem);
  }

  #skip(at: DocumentPath, reason: string): void {
    const { file = null, document } = this.#workflow;
    this.unchecked.push({ file, ...document.locate(at), reason });
  }
}

type Stray = Extract<ReturnType<typeof followPath>, { kind: 'stray' }>;

/** The problem for a read of a field that a tool's output schema lacks. `strays` has one for each possible tool. */
export function explainStray(subject: string, tool: string, stray: Stray, strays: readonly Stray[]) {
  // Most schemas list all their fields without forbidding others. So a name that is close to a listed one is still
  // treated as a typo.
  const isTypo = suggest(stray.field, fieldsOf(stray.holders)) !== undefined;
  return {
    code: 'unknown_field',
    message: `${subject} is not in the result of ${tool}, whose schema has no ${quote(stray.field)} there.`,
    hint: hintForStray(stray),
    isUncertain: !isTypo && strays.some(({ isForbidden }) => !isForbidden),
  };
}

function nameOf(target: ToolTarget): string {
  if (target.kind === 'named') return target.name;
  return target.kind === 'tool' ? `${target.server}.${target.tool}` : `${target.service}.${target.method}`;
}
