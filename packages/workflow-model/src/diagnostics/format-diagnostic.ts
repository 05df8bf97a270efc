import { lineAt } from '../document/lines.ts';
import type { Diagnostic } from './diagnostic.ts';
import type { Severity } from './report.ts';

/** Control characters but for tab and line feed, lone surrogates, and the marks that reorder or break a line. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const DOUBLE_WIDTH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;
const WINDOW = 120;

/** Escapes the characters in a user's text that could control a terminal. Tabs and line feeds stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Plain text with no closing line feed. It has a code frame only when given the source. */
export function formatDiagnostic(diagnostic: Diagnostic, severity: Severity, sourceText?: string): string {
  const { file, line, column, code, message, hint } = diagnostic;
  const where = file === null ? `${line}:${column}` : `${file}:${line}:${column}`;
  return [
    oneLine(`${where}: ${severity}: ${message} [${code}]`),
    ...(sourceText === undefined ? [] : codeFrame(sourceText, line, column)),
    ...(hint === null ? [] : [oneLine(`  hint: ${hint}`)]),
  ].join('\n');
}

function codeFrame(source: string, line: number, column: number): string[] {
  const text = lineAt(source, line);
  if (text === undefined || text.trim() === '') return [];
  const at = Math.min(Math.max(column - 1, 0), text.length);
  const from = Math.max(0, Math.min(at - WINDOW / 2, text.length - WINDOW));
  const before = (from > 0 ? '...' : '') + oneLine(text.slice(from, at));
  const after = oneLine(text.slice(at, from + WINDOW)) + (from + WINDOW < text.length ? '...' : '');
  const gutter = ' '.repeat(String(line).length);
  return [`  ${line} | ${before}${after}`, `  ${gutter} | ${' '.repeat(widthOf(before))}^`];
}

function oneLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n').replaceAll('\t', '  ');
}

function widthOf(text: string): number {
  return text.replace(/\p{Mn}/gu, '').replace(DOUBLE_WIDTH, '  ').length;
}
