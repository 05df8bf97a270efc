import {
  anyMapping,
  asText,
  type Checking,
  checkInput,
  checkShape,
  chooseJob,
  type DocumentPath,
  eventAddressFault,
  isJsonList,
  isJsonObject,
  type Json,
  type Plan,
  readEventAddress,
} from '@belay/workflow-model';
import { z } from 'zod';
import { readMock } from './read-mock.ts';
import { caseSchema, errorSchema } from './schema.ts';
import { StepKeys, type Subject, shapeOf } from './step-keys.ts';
import type { Entry, Expectation, Keyed, TestCase } from './test-case.ts';

const START = Date.UTC(2030, 0, 1);
export const TESTER = 'tester';

type Written = z.output<typeof caseSchema>;

/** Checks the cases of a document against a plan. They are fit to run only if no error was reported. */
export function readCases(checking: Checking, plan: Plan, written: readonly Json[]): TestCase[] {
  const keys = new StepKeys(plan);
  if (written.length === 0)
    checking.report.error(checking.document.locate(['cases']), { code: 'no_cases', message: 'There are no cases.' });
  return written.flatMap((value, index) => {
    if (checking.report.isFull()) return [];
    const at = ['cases', index];
    const shape = checkShape(checking, caseSchema, value, at);
    return shape ? [new CaseReader(checking, keys, at).read(plan, shape)] : [];
  });
}

class CaseReader {
  readonly #checking: Checking;
  readonly #keys: StepKeys;
  readonly #at: DocumentPath;

  constructor(checking: Checking, keys: StepKeys, at: DocumentPath) {
    this.#checking = checking;
    this.#keys = keys;
    this.#at = at;
  }

  read(plan: Plan, written: Written): TestCase {
    const { name, judge, now = START, by = TESTER, cancel = false, timeline = [] } = written;
    const job = chooseJob(plan, written.job);
    if (!job.ok) this.#refuse(['job'], 'invalid_job', job.problem);
    const input = checkInput(plan, written.input);
    if (!input.ok) this.#refuse(['input'], 'invalid_input', input.problems.join(' '));
    const timeouts = { byName: new Map<string, Entry<true>>(), byPath: new Map<string, Entry<true>>() };
    for (const [index, key] of (written.timeouts ?? []).entries())
      this.#place(timeouts, 'item', ['timeouts', index], { key, values: [true], isList: false });
    return {
      name,
      judge,
      now,
      runId: written.run_id ?? 'test-run',
      caller: {
        name: written.caller?.name ?? 'test',
        roles: written.caller?.roles ?? [],
        namespace: written.caller?.namespace ?? 'default',
      },
      by,
      cancel,
      compensate: written.compensate ?? true,
      timeline,
      contextId: written.context_id ?? null,
      threads: written.threads ?? {},
      timeouts,
      events: this.#events(written, now),
      job: job.ok ? job.job : null,
      input: input.ok ? input.input : {},
      tools: new Map(Object.entries(written.tools ?? {})),
      mocks: this.#keyed(['mocks'], written.mocks, 'call', (value, at) => readMock(this.#checking, value, at)),
      answers: this.#keyed(['answers'], written.answers, 'item', (value, at, key) => this.#answer(value, at, key)),
      expect: this.#expectation(written),
      locate: (path) => this.#checking.document.locate([...this.#at, ...path], 'key'),
    };
  }

  #events({ events = [] }: Written, now: number): TestCase['events'] {
    const read = events.flatMap(({ name, key, data = null, after = 0 }, index) => {
      const fault = eventAddressFault(name, key);
      if (fault) this.#refuse(['events', index], 'bad_event', fault);
      return fault ? [] : [{ ...readEventAddress(name, key, 'bad_event'), data, sentAt: now + after }];
    });
    return read.toSorted((a, b) => a.sentAt - b.sentAt).map((event, index) => ({ ...event, number: index + 1 }));
  }

  #expectation({ expect: written = {}, cancel }: Written): Expectation {
    const { output, error: given = null } = written;
    const error = isJsonObject(given)
      ? checkShape(this.#checking, errorSchema, given, [...this.#at, 'expect', 'error'])
      : { message: asText(given) };
    const names = (list: 'calls' | 'compensations') =>
      written[list]?.map((call, index) => {
        const at = ['expect', list, index];
        const key = checkShape(this.#checking, z.string(), call, [...this.#at, ...at]) ?? '';
        const reading = this.#keys.read(key, 'call');
        if ('problem' in reading) this.#refuse(at, reading.problem.code, reading.problem.message, reading.problem.hint);
        else if ('path' in reading) this.#refuse(at, 'wrong_step', 'Calls are listed by step id, not by path.');
        return key;
      });
    return {
      status: written.status ?? (given !== null ? 'failed' : cancel ? 'cancelled' : 'completed'),
      output,
      error: given === null ? undefined : error,
      calls: names('calls'),
      compensations: names('compensations'),
      compensation: written.compensation,
      threads: written.threads,
      arguments: this.#keyed(['expect', 'arguments'], written.arguments, 'call', (value, at) =>
        checkShape(this.#checking, anyMapping, value, at),
      ),
    };
  }

  /**
   * Reads `approved: yes` as true. The rest of an answer is checked when its work item opens, since only then is the
   * schema known.
   */
  #answer(value: Json, at: DocumentPath, key: string): Json {
    if (!isJsonObject(value) || typeof value.approved !== 'string' || this.#keys.takesInput(shapeOf(key))) return value;
    const approved = checkShape(this.#checking, z.boolean(), value.approved, [...at, 'approved']);
    return { ...value, approved: approved ?? false };
  }

  #keyed<Value>(
    at: DocumentPath,
    written: Readonly<Record<string, Json>> | undefined,
    subject: Subject,
    readOne: (value: Json, at: DocumentPath, key: string) => Value | undefined,
  ): Keyed<Value> {
    const keyed = { byName: new Map<string, Entry<Value>>(), byPath: new Map<string, Entry<Value>>() };
    for (const [key, given] of Object.entries(written ?? {})) {
      const isList = isJsonList(given);
      const values = (isList ? given : [given]).flatMap((value, index) => {
        if (this.#checking.report.isFull()) return [];
        const one = readOne(value, [...this.#at, ...at, key, ...(isList ? [index] : [])], key);
        return one === undefined ? [] : [one];
      });
      this.#place(keyed, subject, [...at, key], { key, values, isList });
    }
    return keyed;
  }

  #place<Value>(
    keyed: Record<keyof Keyed<Value>, Map<string, Entry<Value>>>,
    subject: Subject,
    at: DocumentPath,
    entry: Entry<Value>,
  ): void {
    if (this.#checking.report.isFull()) return;
    const reading = this.#keys.read(entry.key, subject);
    if ('name' in reading) keyed.byName.set(reading.name, entry);
    else if ('path' in reading) keyed.byPath.set(reading.path, entry);
    else this.#refuse(at, reading.problem.code, reading.problem.message, reading.problem.hint);
  }

  #refuse(at: DocumentPath, code: string, message: string, hint?: string): void {
    const { document, report } = this.#checking;
    report.error(document.locate([...this.#at, ...at], 'key'), { code, message, hint });
  }
}
