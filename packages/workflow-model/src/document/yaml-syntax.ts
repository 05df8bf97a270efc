import type { Problem } from '../diagnostics/report.ts';
import { shorten } from '../diagnostics/wording.ts';

/** Explains the likely cause of a YAML syntax error, from the line that the parser points at. */
export function explainYamlError(reason: string, line: string, lineAbove: string): Problem {
  if (/^ *\t/.test(line) || reason.startsWith('tab characters')) {
    return {
      code: 'tab_indent',
      message: 'This line is indented with a tab, which YAML does not allow.',
      hint: 'Indent with spaces.',
    };
  }
  // What follows ": " in a reason is the document's own text, which may be a secret.
  const cause = shorten(reason.replace(/: .*/s, ''));
  return {
    code: 'syntax_error',
    message: `This is not valid YAML: ${cause}.`,
    hint: hintFor(reason, line.slice(0, 500), lineAbove),
  };
}

function hintFor(reason: string, line: string, lineAbove: string): string {
  if (/^(?:<{7}|={7}|>{7})/.test(line)) return 'Resolve the merge conflict.';
  if (line.startsWith('```')) return 'Remove the Markdown code fence.';
  if (/(?:^ *|[:-])\u00a0/.test(line)) return 'This line has a no-break space (U+00A0). Use an ordinary one.';
  if (lineAbove.includes(':\u00a0')) return 'The line above has a no-break space (U+00A0). Use an ordinary one.';
  if (/escape|hexadecimal/.test(reason)) return 'Use single quotes around text that holds backslashes.';
  if (reason.includes('flow collection') && line.includes('${')) return 'Inside [ ] or { }, put a reference in quotes.';
  if (/quoted scalar|flow collection|deficient/.test(reason)) {
    return 'Look for a missing comma, or a quote or bracket left open, here or above.';
  }
  if (/: [^"'{[]*: /.test(line)) return 'Put text that holds ": " in quotes.';
  return 'Check the indentation of this line and the one above, and quote text that starts with punctuation.';
}
