import type { Diagnostic } from '@belay/workflow-model';

const MOST_SHOWN = 20;

/** One line each, for a reader who has the text but no terminal. */
export function describeDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .slice(0, MOST_SHOWN)
    .map(({ line, column, message, hint }) => `Line ${line}, column ${column}: ${message}${hint ? ` ${hint}` : ''}`)
    .join('\n');
}
