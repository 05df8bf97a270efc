import type { Problem, Severity } from '../../../diagnostics/report.ts';
import { didYouMean, suggest } from '../../../diagnostics/suggest.ts';
import { quote, shorten } from '../../../diagnostics/wording.ts';
import type { InputDeclaration } from '../../../plan/plan.ts';
import { followPath, hintForStray } from '../../../schemas/follow-path.ts';
import { groupBy } from '../../../values/group-by.ts';
import type { JsonObject } from '../../../values/json.ts';
import { explainRunField, RUN_FIELDS } from '../../compile-expression.ts';
import { MOST_SOURCES } from '../../trace.ts';
import type { Read, Survey } from '../survey.ts';
import { Spread } from './spread.ts';

const BATCH = 32;

/**
 * Bounds the search for variables that may be unset. That is only a warning, so in a huge document only the first
 * variables are checked.
 */
const MOST_WORK = 30_000_000;

/** `inputs` is undefined if the workflow does not declare them. */
export function checkVariables(survey: Survey, inputs: readonly InputDeclaration[] | undefined): void {
  const { document, report } = survey.checking;
  const declared = new Set(inputs?.map(({ name }) => name));
  const said = new Set<string>();
  // Finding a suggestion is slow, so repeats of one problem within a step are dropped first.
  const tell = (severity: Severity, read: Read, depth: number, explain: () => Problem | undefined): void => {
    const subject = `${severity} ${read.point.number} ${[read.name, ...read.fields.slice(0, depth)].join('.')}`;
    if (report.isFull(severity) || said.has(subject)) return;
    const problem = explain();
    if (!problem) return;
    said.add(subject);
    report.add(severity, document.locateInText(read.path, read.offset), problem);
  };
  const schemas = new Map([...survey.writes].map(([name, writes]) => [name, new Set(writes.map((it) => it.schema))]));
  const likelyTypo = survey.checking.unknownKeys === 'error' ? 'error' : 'warning';
  const inputSeverity = ({ fields: [name = ''] }: Read) =>
    !declared.has(name) && !report.isFull(likelyTypo) && suggest(name, declared) ? likelyTypo : 'warning';

  for (const read of survey.reads) {
    const possible = schemas.get(read.name);
    if (read.name === 'input') tell(inputSeverity(read), read, 1, () => inputs && explainUndeclared(read, declared));
    else if (possible) tell('error', read, read.fields.length, () => explainStrayPath(read, possible));
    else if (read.name === 'run' && read.offset !== undefined) tell('error', read, 1, () => explainRun(read));
    else tell('error', read, 0, () => explainUnset(survey, read, declared));
  }
  for (const { read, list } of survey.itemReads) {
    const [name = '', ...fields] = [...list, '0', ...read.fields];
    const [whole, possible] = [{ ...read, name, fields }, schemas.get(name)];
    // A list that is itself outside the schema has been reported already.
    if (!possible || report.isFull(likelyTypo) || explainStrayPath({ ...whole, fields: list.slice(1) }, possible))
      continue;
    tell(likelyTypo, whole, fields.length, () => explainStrayPath(whole, possible));
  }
  for (const read of survey.complete ? findUnsure(survey) : []) {
    tell('warning', read, 0, () => ({
      code: 'maybe_unset',
      message: `The variable ${quote(read.name)} is not set on every path to this step. Where it is not, it is null.`,
      hint: 'Give it a value in an earlier "assign" step.',
    }));
  }
}

function explainUndeclared({ fields: [name] }: Read, declared: ReadonlySet<string>): Problem | undefined {
  if (name === undefined || declared.has(name)) return undefined;
  return {
    code: 'undeclared_input',
    message: `The input ${quote(name)} is not declared, so nothing checks that a run gives it.`,
    hint: didYouMean(name, declared) ?? 'Add it under "inputs".',
  };
}

function explainRun({ fields: [field] }: Read): Problem | undefined {
  return field === undefined || RUN_FIELDS.includes(field) ? undefined : explainRunField(field);
}

function explainUnset(survey: Survey, { name, fields }: Read, declared: ReadonlySet<string>): Problem | undefined {
  // Some steps set these variables implicitly. If a step could not be compiled, it may have been the one that sets
  // this.
  if (!survey.complete && (name.startsWith('_') || name === 'response')) return undefined;
  return { code: 'unset_variable', message: `Nothing sets the variable ${quote(name)}.`, hint: hintFor() };

  function hintFor(): string {
    const loop = survey.locals.get(name);
    if (loop !== undefined) return `It exists only inside the loop ${quote(loop)}.`;
    if (declared.has(name)) return `For the run's input, write input.${shorten(name)}.`;
    if (name === 'run')
      return `For a fact of the run, write \${{ run.${suggest(fields[0] ?? '', RUN_FIELDS) ?? 'id'} }}.`;
    if (name === '_last_error') return 'It is set when a step fails and jumps to its "on_error".';
    if (name === '_handoff_to') return 'An agent with "handoffs" sets it. Without one, a handoff needs "to".';
    if (survey.outline.byId.has(name)) return `To keep that step's result, give it "output: ${shorten(name)}".`;
    return (
      didYouMean(name, survey.writes.keys()) ??
      didYouMean(name, ['input', 'now', ...survey.locals.keys()]) ??
      'Set it with "output" or an "assign" step. For a literal dollar sign, write "$$".'
    );
  }
}

/** The reads that a run can get to without passing any step that sets their variable. */
function findUnsure(survey: Survey): Read[] {
  const judged = survey.reads.filter((read) => !read.mayBeUnset && survey.writes.has(read.name));
  const groups = [...groupBy(judged, (read) => read.name)];
  const spread = new Spread(survey);
  const unsure: Read[] = [];
  for (let start = 0; start < groups.length && spread.work < MOST_WORK; start += BATCH) {
    const batch = groups.slice(start, start + BATCH);
    const stops = new Int32Array(survey.points.length);
    for (const [bit, [name]] of batch.entries()) {
      for (const { point } of survey.writes.get(name) ?? [])
        stops[point.number] = (stops[point.number] ?? 0) | (1 << bit);
    }
    spread.run(-1 >>> (BATCH - batch.length), stops);
    for (const [bit, [, reads]] of batch.entries()) {
      for (const read of reads) if ((spread.at(read.point) & (1 << bit)) !== 0) unsure.push(read);
    }
  }
  return unsure;
}

const REMEDY = 'Add it to the schema, or say "additionalProperties: true".';

/**
 * Reports a path into a variable if every step that sets the variable declares a schema, and none of those schemas has
 * the path.
 */
function explainStrayPath(read: Read, schemas: ReadonlySet<JsonObject | undefined>): Problem | undefined {
  if (schemas.has(undefined) || schemas.size > MOST_SOURCES) return undefined;
  const ends = [...schemas].map((schema) => followPath(schema ?? true, read.fields));
  const [first] = ends;
  if (first?.kind !== 'stray' || ends.some(({ kind }) => kind !== 'stray')) return undefined;
  const path = quote([read.name, ...read.fields].join('.'));
  const message = `${path} is outside the schema of ${quote(read.name)}, which has no ${quote(first.field)} there.`;
  return { code: 'unknown_field', message, hint: hintForStray(first, REMEDY) };
}
