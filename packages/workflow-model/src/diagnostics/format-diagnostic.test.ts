import { expect, test } from 'vitest';
import { formatDiagnostic, printable } from './format-diagnostic.ts';

const diagnostic = { code: 'c', message: 'Wrong.', file: 'f.yaml', line: 2, column: 4, path: 'b', hint: 'Fix it.' };

test('a diagnostic shows its place, its line and its hint', () => {
  expect(formatDiagnostic(diagnostic, 'error', 'a: 1\r\nb: 2\r\n')).toBe(
    'f.yaml:2:4: error: Wrong. [c]\n  2 | b: 2\n    |    ^\n  hint: Fix it.',
  );
});

test('a long line is cut to a window with the caret still under its place', () => {
  const source = `\n${'x'.repeat(5000)}\u001b!${'x'.repeat(5000)}`;
  const [, code = '', caret = ''] = formatDiagnostic({ ...diagnostic, column: 5002 }, 'warning', source).split('\n');
  expect(code.length).toBeLessThan(150);
  expect(code[caret.indexOf('^')]).toBe('!');
});

test('what could drive a terminal is made visible, and ordinary text is not touched', () => {
  expect(printable('\u001b[2J\r\u009b\u202e\ud800 é🎉\n')).toBe('\\u001b[2J\\u000d\\u009b\\u202e\\ud800 é🎉\n');
});
