import type { DocumentPath } from '../../diagnostics/report.ts';
import type { Checking } from '../../shape/check-shape.ts';
import type { JsonObject } from '../../values/json.ts';
import type { ToolTarget } from '../trace.ts';
import type { Roster } from './agents/roster.ts';
import type { Outline, OutlinedStep } from './outline.ts';

/** A moment in a run, such as the start of a step. Links between points are the ways that a run can go. */
export interface Point {
  readonly number: number;
  readonly successors: Point[];
  /** Set if a run gets here only through all of these, as after parallel branches. */
  joins?: readonly Point[];
}

export interface Read {
  readonly step: string;
  /** A variable, or `input`. */
  readonly name: string;
  readonly fields: readonly string[];
  readonly point: Point;
  readonly path: DocumentPath;
  /** For a read in an expression: where it is in the text. */
  readonly offset?: number;
  /** Whether the reference explicitly allows for the variable being unset. */
  readonly mayBeUnset: boolean;
}

export interface Write {
  readonly point: Point;
  /** The tool whose result is written. */
  readonly source?: ToolTarget | undefined;
  readonly schema?: JsonObject | undefined;
}

/**
 * Compiling a schema or a pattern to check it takes about a millisecond, and a document can hold a hundred thousand.
 */
const MOST_TRIED = 1000;

/** What compiling the steps finds out about the whole, for the checks that follow it. */
export class Survey {
  readonly checking: Checking;
  readonly outline: Outline;
  readonly roster: Roster;
  readonly points: Point[] = [];
  readonly reads: Read[] = [];
  /**
   * For each loop: the name of its item, and the path of the list that it goes over. `list` is undefined if the item
   * may also come from elsewhere.
   */
  readonly items = new Map<OutlinedStep, { readonly name: string; list: readonly string[] | undefined }>();
  readonly itemReads: { readonly read: Read; readonly list: readonly string[] }[] = [];
  readonly writes = new Map<string, Write[]>();
  /** The names that exist only inside a loop, each with the id of one such loop. */
  readonly locals = new Map<string, string>();
  /** For `input` and for variables: the fields that are null when they are absent. */
  optionalFields: ReadonlyMap<string, ReadonlySet<string>> = new Map();
  /** False once a step or a jump has had an error. A step may then look unreachable only because of that error. */
  complete = true;
  readonly #faults = new Map<string, string | undefined>();
  #isTrying = true;
  readonly #entries = new Map<OutlinedStep, Point>();

  constructor(checking: Checking, outline: Outline, roster: Roster) {
    this.roster = roster;
    this.checking = checking;
    this.outline = outline;
  }

  addPoint(): Point {
    const point = { number: this.points.length, successors: [] };
    this.points.push(point);
    return point;
  }

  entryOf(step: OutlinedStep): Point {
    const entry = this.#entries.get(step) ?? this.addPoint();
    this.#entries.set(step, entry);
    return entry;
  }

  /**
   * Why the schema or pattern that `key` stands for cannot be used, if it cannot. After `MOST_TRIED` the rest are not
   * checked, and a bad one fails its step at run time.
   */
  faultOf(key: string, path: DocumentPath, attempt: () => string | undefined): string | undefined {
    if (this.#faults.has(key) || !this.#isTrying) return this.#faults.get(key);
    if (this.#faults.size < MOST_TRIED) return this.#faults.set(key, attempt()).get(key);
    this.#isTrying = false;
    this.checking.report.warn(this.checking.document.locate(path), {
      code: 'not_checked',
      message: `The workflow has more than ${MOST_TRIED} different schemas and patterns, and the rest are not checked.`,
      hint: 'A bad one fails its step when that runs. Split the workflow to have them all checked.',
    });
    return undefined;
  }

  addWrite(name: string, write: Write): void {
    const writes = this.writes.get(name);
    if (writes) writes.push(write);
    else this.writes.set(name, [write]);
  }
}
