import type { DocumentPath, Problem, Severity } from '../../diagnostics/report.ts';
import { quote } from '../../diagnostics/wording.ts';
import { apply, isLiteral, joined, literal, lookUp } from '../../expressions/build.ts';
import { OPENING } from '../../expressions/cel/embedded.ts';
import type { ExpressionRead } from '../../expressions/cel/parse.ts';
import { splitPath } from '../../expressions/read-path.ts';
import type { Expression, ReferenceRoot } from '../../plan/expression.ts';
import type { Json } from '../../values/json.ts';
import { UNDO_NAMES } from '../compensate.ts';
import {
  compileEmbedded,
  compileTest,
  dataGivenBy,
  declaredInputs,
  type ExpressionPlace,
  readRun,
} from '../compile-expression.ts';
import { compileValue } from '../compile-value.ts';
import type { ToolTarget } from '../trace.ts';
import type { FlowBuilder } from './flow-builder.ts';
import type { OutlinedStep } from './outline.ts';
import { canBeReferenced, compileText, findForeignReference, HIDDEN } from './references.ts';
import type { Point, Read, Survey, Write } from './survey.ts';

export const BREAK_LOOP = 'break_loop';

/** Compiles one step's references, and notes what it reads and sets. Paths are relative to the step. */
export class StepVariables {
  readonly #survey: Survey;
  readonly #flow: FlowBuilder;
  readonly #step: OutlinedStep;
  readonly #done: Point;
  readonly #own = new Set<string>();
  /** While a `compensate` is compiled: the tool whose result it sees, and the step's own name for that result. */
  #undone: { readonly tool: ToolTarget; readonly output: string | undefined } | undefined;

  constructor(survey: Survey, flow: FlowBuilder, step: OutlinedStep, done: Point) {
    this.#survey = survey;
    this.#flow = flow;
    this.#step = step;
    this.#done = done;
  }

  value(value: Json, at: DocumentPath): Expression {
    return compileValue(
      value,
      [...this.#step.path, ...at],
      (text, path) => {
        const foreign = findForeignReference(text);
        if (foreign !== undefined) {
          this.#report('warning', path, {
            code: 'foreign_reference',
            message: `${quote(foreign)} is not a reference in the steps format, so it stays as it is.`,
            hint: 'Write $input.name or $variable, or ${$input.name} before more text. Start with "$$" if the text is meant.',
          });
        }
        return compileText(
          text,
          (segments) => this.#read(segments, path, false),
          this.#survey.checking.predatesExpressions
            ? null
            : (embedded) => compileEmbedded(this.#placeOf(path, embedded.source), embedded),
        );
      },
      this.#survey.checking,
    );
  }

  /** Compiles a condition that is written as an expression. */
  test(text: string, at: DocumentPath): Expression {
    return compileTest(this.#placeOf([...this.#step.path, ...at], text), text);
  }

  /** Always gives text, even if it is exactly one reference. */
  text(text: string, at: DocumentPath): Expression {
    const expression = this.value(text, at);
    return isLiteral(expression) || expression.kind === 'text' ? expression : joined(expression);
  }

  /** Compiles a path that is written without `$`. A leading `$` is accepted too, and means the same. */
  field(written: string, at: DocumentPath, mayBeUnset = false): Expression {
    const path = [...this.#step.path, ...at];
    if (written.includes(OPENING)) return this.value(written, at);
    const segments = splitPath(written.replace(/^\$/, ''));
    if (!segments.includes('') && !written.startsWith(HIDDEN)) return this.#read(segments, path, mayBeUnset);
    const hint = 'Write input.name, or a variable and its fields, such as order.items.0.';
    this.#report('error', path, { code: 'bad_reference', message: `${quote(written)} is not a path.`, hint });
    return literal(null);
  }

  /** Records that the step sets a variable. References that the step compiles after this can read it. */
  set(name: string, at: DocumentPath, write: Partial<Write> = {}): void {
    this.checkName(name, at);
    this.declare(name);
    const item = this.#itemNamed(name);
    if (item) item.list = undefined;
    if (this.#flow.isLocal(name)) return;
    this.#survey.addWrite(name, { point: this.#done, ...write });
    if (name !== BREAK_LOOP) return;
    this.#report('warning', [...this.#step.path, ...at], {
      code: 'no_effect',
      message: `Only a "while" loop stops at ${BREAK_LOOP}, and this step is not in one.`,
      hint: 'To leave any loop, jump to a step outside it.',
    });
  }

  /** Says that this step's body sees each item of `over` under a name. */
  iterate(name: string, over: Expression): void {
    this.#survey.items.set(this.#step, { name, list: this.#originOf(over) });
  }

  /** Says that the step reads a path in each item of a list, so that the path is checked against the list's schema. */
  readItems(over: Expression, written: string, at: DocumentPath): void {
    const list = this.#originOf(over);
    const [point, path] = [this.#survey.entryOf(this.#step), [...this.#step.path, ...at]];
    const read = { step: this.#step.id, name: 'item', fields: splitPath(written), point, path, mayBeUnset: false };
    if (list) this.#survey.itemReads.push({ read, list });
  }

  /** For a variable that only this step has. */
  declare(name: string): void {
    this.#own.add(name);
  }

  /** What is compiled from now on is the step's `compensate`, which sees the call's arguments and its result. */
  enterCompensate(output: string | undefined, tool: ToolTarget | undefined): void {
    for (const name of [...UNDO_NAMES, ...(output === undefined ? [] : [output])]) this.declare(name);
    this.#undone = tool && { tool, output };
  }

  #traceResult({ step, name, fields, path: at, offset }: Read): void {
    const isResult = name === 'result' || (name === this.#undone?.output && name !== 'args');
    if (!isResult || !this.#undone || fields.length === 0) return;
    const read = { step, at, offset, written: [name, ...fields], path: fields };
    this.#survey.checking.trace?.reads.push({ ...read, sources: [this.#undone.tool], isCertain: true });
  }

  checkName(name: string, at: DocumentPath): void {
    const path = [...this.#step.path, ...at];
    if (name === 'input' || name === 'now') {
      const message = `A variable cannot be named "${name}", because $${name} has a meaning of its own.`;
      this.#report('error', path, { code: 'reserved_name', message, hint: 'Rename the variable.' });
    } else if (name.startsWith('$') || name.startsWith(HIDDEN)) {
      const message = `The name of a variable cannot start with "${name.charAt(0)}".`;
      this.#report('error', path, { code: 'bad_name', message, hint: `Write ${quote(name.slice(1))}.` });
    } else if (!canBeReferenced(name)) {
      const message = `No reference can name the variable ${quote(name)}.`;
      this.#report('warning', path, { code: 'bad_name', message, hint: 'Use only letters, digits and "_".' });
    }
  }

  #read([name = '', ...fields]: readonly string[], path: DocumentPath, mayBeUnset: boolean): Expression {
    if (name === 'now') return fields.length === 0 ? { kind: 'now' } : joined({ kind: 'now' }, `.${fields.join('.')}`);
    const read = { step: this.#step.id, name, fields, point: this.#survey.entryOf(this.#step), path, mayBeUnset };
    this.#traceResult(read);
    const list = this.#itemNamed(name)?.list;
    if (list && fields.length > 0) this.#survey.itemReads.push({ read, list });
    if (!this.#own.has(name) && !this.#flow.isLocal(name)) this.#survey.reads.push(read);
    const root: ReferenceRoot = name === 'input' ? { kind: 'input' } : { kind: 'variable', name };
    // The work is done by the time of an `end` step, so a gap in its result does not fail the run.
    const missing = mayBeUnset ? 'null' : this.#step.type === 'end' ? 'warn' : 'fail';
    const isOptional = this.#survey.optionalFields.get(name)?.has(fields[0] ?? '');
    return { kind: 'path', root, path: fields, missing, ...(isOptional && { isOptional }) };
  }

  /** The variable and the fields that a list comes from, if that is known. */
  #originOf(list: Expression): readonly string[] | undefined {
    const isVariable = list.kind === 'path' && list.root.kind === 'variable';
    const [root, ...fields] = isVariable ? [list.root.name, ...list.path] : (dataGivenBy(list) ?? []);
    if (root === undefined) return undefined;
    const outer = this.#itemNamed(root)?.list;
    if (outer) return [...outer, '0', ...fields];
    return this.#flow.isLocal(root) ? undefined : [root, ...fields];
  }

  #placeOf(path: DocumentPath, source: string): ExpressionPlace {
    const { checking, optionalFields } = this.#survey;
    const bind = (name: string, reads: readonly ExpressionRead[]): Expression | undefined => {
      if (name === 'input' || name === 'now') return undefined;
      const mayBeUnset =
        reads.some(({ isOptional }) => isOptional) || new RegExp(`\\b${name}\\s*[=!]=\\s*null`).test(source);
      const [step, point, list] = [this.#step.id, this.#survey.entryOf(this.#step), this.#itemNamed(name)?.list];
      for (const { path: fields, offset } of reads) {
        const read = { step, name, fields, point, path, offset, mayBeUnset };
        this.#traceResult(read);
        if (list && fields.length > 0) this.#survey.itemReads.push({ read, list });
        if (!this.#own.has(name) && !this.#flow.isLocal(name)) this.#survey.reads.push(read);
      }
      const value = lookUp({ kind: 'variable', name });
      if (name !== 'run') return value;
      // A workflow may have a variable of this name, which then wins.
      return apply('choose', apply('has_path', { kind: 'variables' }, literal([name])), value, readRun(checking));
    };
    return { checking, path, inputs: declaredInputs(checking), optionalFields, bind };
  }

  #itemNamed(name: string): { list: readonly string[] | undefined } | undefined {
    for (let loop = this.#step.list.owner; loop; loop = loop.list.owner) {
      const item = this.#survey.items.get(loop);
      if (item?.name === name) return item;
    }
    return undefined;
  }

  #report(severity: Severity, path: DocumentPath, problem: Problem): void {
    const { document, report } = this.#survey.checking;
    if (!report.isFull(severity)) report.add(severity, document.locate(path), problem);
  }
}
