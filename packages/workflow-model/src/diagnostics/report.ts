import type { Position } from '../plan/blocks.ts';
import type { Diagnostic } from './diagnostic.ts';
import { quote } from './wording.ts';

/** Keys and list indexes, from the top of a document. */
export type DocumentPath = readonly (string | number)[];

export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
}

export interface Site extends Position {
  readonly path: string;
}

export interface Findings {
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

export type Severity = 'error' | 'warning';

export const START: Site = { line: 1, column: 1, path: '' };

const MOST_REPORTED = 100;

/** Collects one file's diagnostics. It keeps only so many, so that a hostile document cannot cause a huge reply. */
export class Report {
  readonly #file: string | null;
  readonly #found: Record<Severity, Diagnostic[]> = { error: [], warning: [] };

  constructor(file?: string | null) {
    this.#file = file ?? null;
  }

  get failed(): boolean {
    return this.#found.error.length > 0;
  }

  /** Whether no more diagnostics of this severity will be kept, so that checks can stop early. */
  isFull(severity: Severity = 'error'): boolean {
    return this.#found[severity].length > MOST_REPORTED;
  }

  error(site: Site, problem: Problem): void {
    this.add('error', site, problem);
  }

  warn(site: Site, problem: Problem): void {
    this.add('warning', site, problem);
  }

  add(severity: Severity, { line, column, path }: Site, problem: Problem): void {
    if (this.isFull(severity)) return;
    const list = this.#found[severity];
    const { code, message, hint } = list.length < MOST_REPORTED ? problem : tooMany(severity);
    list.push({ code, message, file: this.#file, line, column, path, hint: hint ?? null });
  }

  /** The diagnostics in the order of the file. The notice that there were too many, if any, comes last. */
  findings(): Findings {
    return { errors: inOrder(this.#found.error), warnings: inOrder(this.#found.warning) };
  }
}

function inOrder(list: readonly Diagnostic[]): Diagnostic[] {
  const shown = list.slice(0, MOST_REPORTED).toSorted((a, b) => a.line - b.line || a.column - b.column);
  return [...shown, ...list.slice(MOST_REPORTED)];
}

/** The findings of several checks of one file, in its order. The notice that there are more stays last. */
export function mergeFindings(...all: readonly Findings[]): Findings {
  const isNotice = ({ code }: Diagnostic) => Number(code === 'too_many_problems');
  const merged = (key: keyof Findings) =>
    all
      .flatMap((found) => found[key])
      .toSorted((a, b) => isNotice(a) - isNotice(b) || a.line - b.line || a.column - b.column);
  return { errors: merged('errors'), warnings: merged('warnings') };
}

function tooMany(severity: Severity): Problem {
  return {
    code: 'too_many_problems',
    message: `There are more than ${MOST_REPORTED} ${severity}s, and the rest are not shown.`,
    hint: 'Fix these and check again.',
  };
}

export function formatPath(path: DocumentPath): string {
  let text = '';
  for (const segment of path) {
    if (typeof segment === 'number') text += `[${segment}]`;
    else if (/^[\p{L}\p{M}\p{N}_$-]{1,80}$/u.test(segment)) text += text === '' ? segment : `.${segment}`;
    else text += `[${quote(segment)}]`;
  }
  return text;
}
