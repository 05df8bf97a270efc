import type { z } from 'zod';
import type { DocumentPath, Problem, Site } from '../../diagnostics/report.ts';
import { quote } from '../../diagnostics/wording.ts';
import type { Block, ErrorHandler, FlowBlock, FlowNode, Position } from '../../plan/blocks.ts';
import { schemaFault } from '../../schemas/check-value.ts';
import { type Checking, checkShape } from '../../shape/check-shape.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { compileReconcile } from '../reconcile.ts';
import type { ToolTarget } from '../trace.ts';
import type { Roster } from './agents/roster.ts';
import { explainJump } from './checks/jumps.ts';
import { FlowBuilder } from './flow-builder.ts';
import { FINISHED, type OutlinedStep } from './outline.ts';
import type { FlowFields, Lowered } from './step-fields.ts';
import { StepVariables } from './step-variables.ts';
import type { Point, Survey } from './survey.ts';

const LAST_ERROR = '_last_error';

interface Place {
  readonly survey: Survey;
  readonly flow: FlowBuilder;
  readonly step: OutlinedStep;
  readonly exit: Point;
  readonly lowerSteps: (survey: Survey, flow: FlowBuilder, exit: Point) => FlowBlock;
}

interface Header {
  readonly id: string;
  readonly step: string;
  readonly position: Position;
  readonly output?: string;
  readonly outputSchema?: JsonObject;
}

/** What a step type uses to compile one step. Every document path given to it is relative to the step. */
export class StepContext {
  readonly checking: Checking;
  readonly roster: Roster;
  readonly flow: FlowBuilder;
  readonly variables: StepVariables;
  readonly entry: Point;
  /**
   * The point at which the step has succeeded. It follows directly from `entry`, unless the step type links it
   * otherwise.
   */
  readonly done: Point;
  header: Header;
  /** The step's `on_error`, for its helper nodes too. */
  onError: readonly ErrorHandler[] = [];
  readonly #place: Place;
  readonly #landings = new Map<string, number | null>();
  #next: string | undefined;

  constructor(place: Place) {
    const { survey, flow, step } = place;
    this.#place = place;
    this.checking = survey.checking;
    this.roster = survey.roster;
    this.flow = flow;
    this.entry = survey.entryOf(step);
    this.done = survey.addPoint();
    this.variables = new StepVariables(survey, flow, step, this.done);
    const { line, column } = this.locate([]);
    this.header = { id: step.id, step: step.id, position: { line, column } };
  }

  begin({ output, next, on_error }: FlowFields): void {
    this.#next = next;
    if (typeof output === 'string') this.header = { ...this.header, output };
    else if (output) {
      const outputSchema = this.usableSchema(output.schema, ['output', 'schema']);
      this.header = { ...this.header, output: output.key, ...(outputSchema && { outputSchema }) };
    }
    if (on_error === undefined) return;
    const { survey } = this.#place;
    const failed = survey.addPoint();
    this.entry.successors.push(failed);
    survey.addWrite(LAST_ERROR, { point: failed });
    this.onError = [{ variable: LAST_ERROR, to: this.jump(on_error, ['on_error'], failed) }];
  }

  finish({ block, next = [{ to: this.onward() }], onError = [] }: Lowered): FlowNode {
    const { output, outputSchema } = this.header;
    const source = this.#traceCall(block);
    if (block.kind === 'call' && block.compensate) this.#traceCall(block.compensate, ['compensate']);
    if (output !== undefined) this.variables.set(output, ['output'], { schema: outputSchema, source });
    if (this.#place.step.nested.length === 0) this.entry.successors.push(this.done);
    const handlers = [...onError, ...this.onError];
    const onLeave = [...this.#landings].map(([label, to]) => ({ label, to }));
    return { block, next, ...(handlers.length > 0 && { onError: handlers }), ...(onLeave.length > 0 && { onLeave }) };
  }

  /** Where `next` leads. Without it a loop's body goes on to its following step, and any other list ends. */
  onward(): number | null {
    if (this.#next !== undefined) return this.jump(this.#next, ['next']);
    const { survey, step, exit } = this.#place;
    const following = step.list.owner && step.list.steps[step.index + 1];
    this.done.successors.push(following ? survey.entryOf(following) : exit);
    return following?.index ?? null;
  }

  jump(id: string, at: DocumentPath, from = this.done): number | null {
    const { survey, step } = this.#place;
    const target = id === FINISHED ? null : survey.outline.byId.get(id);
    const to = target === undefined ? undefined : this.flow.routeTo(id, target);
    if (to === undefined) {
      survey.complete = false;
      if (!this.checking.report.isFull()) this.error(at, explainJump(survey.outline, step, id));
    } else if (target) from.successors.push(survey.entryOf(target));
    return to ?? null;
  }

  /** Compiles the lists of steps that this one holds. The type links each `exit` to `done` as it sees fit. */
  nested(locals: readonly string[] = []): { flow: FlowBlock; exit: Point }[] {
    const { survey, step, lowerSteps } = this.#place;
    for (const name of locals) survey.locals.set(name, step.id);
    return step.nested.map((list) => {
      const exit = survey.addPoint();
      if (list.steps[0]) this.entry.successors.push(survey.entryOf(list.steps[0]));
      const flow = new FlowBuilder(list, { outer: this.flow, locals, landings: this.#landings });
      return { flow: lowerSteps(survey, flow, exit), exit };
    });
  }

  /**
   * Says that the step succeeds only once a run has reached all of these points. They are joined two at a time, so that
   * each join has a constant cost.
   */
  join(exits: readonly Point[]): void {
    const waiting = [...exits];
    for (let index = 0; index + 1 < waiting.length; index += 2) {
      const both = this.#place.survey.addPoint();
      both.joins = waiting.slice(index, index + 2);
      for (const point of both.joins) point.successors.push(both);
      waiting.push(both);
    }
    waiting.at(-1)?.successors.push(this.done);
  }

  usableSchema(schema: JsonObject | undefined, at: DocumentPath): JsonObject | undefined {
    const fault = schema && this.faultOf(`schema ${JSON.stringify(schema)}`, at, () => schemaFault(schema));
    if (fault === undefined) return schema;
    const message = `This JSON Schema cannot be used: ${quote(fault)}.`;
    this.error(at, { code: 'bad_schema', message, hint: 'Correct it. A "$ref" can only point inside the schema.' });
    return undefined;
  }

  faultOf(key: string, at: DocumentPath, attempt: () => string | undefined): string | undefined {
    return this.#place.survey.faultOf(key, [...this.#place.step.path, ...at], attempt);
  }

  reconcile(
    written: Json | undefined,
    subject: 'tool' | 'agent',
    at: DocumentPath = [],
  ): ReturnType<typeof compileReconcile> {
    return compileReconcile(this.checking, written, this.pathOf(at), subject);
  }

  /** The path from the top of the document. */
  pathOf(at: DocumentPath): DocumentPath {
    return [...this.#place.step.path, ...at];
  }

  check<T>(schema: z.ZodType<T>, value: Json, at: DocumentPath): T | undefined {
    return checkShape(this.checking, schema, value, [...this.#place.step.path, ...at]);
  }

  locate(at: DocumentPath, part?: 'key'): Site {
    return this.checking.document.locate([...this.#place.step.path, ...at], part);
  }

  error(at: DocumentPath, problem: Problem, part?: 'key'): void {
    this.checking.report.error(this.locate(at, part), problem);
  }

  warn(at: DocumentPath, problem: Problem, part?: 'key'): void {
    this.checking.report.warn(this.locate(at, part), problem);
  }

  /** Reports a key that is meant as a safeguard, and does nothing where it is. */
  idleSafeguard(at: DocumentPath, message: string, hint: string): void {
    const severity = this.checking.isSaved ? 'warning' : 'error';
    this.checking.report.add(severity, this.locate(at, 'key'), { code: 'no_effect', message, hint });
  }

  #traceCall(block: Block, inside: DocumentPath = []): ToolTarget | undefined {
    if (block.kind !== 'call' || (block.target.kind !== 'tool' && block.target.kind !== 'service')) return undefined;
    const { step, target } = block;
    const at = [...this.#place.step.path, ...inside, target.kind === 'tool' ? 'arguments' : 'input'];
    this.checking.trace?.calls.push({ step, target, arguments: block.arguments, at });
    return target;
  }
}
