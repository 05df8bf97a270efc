import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Problem } from '../diagnostics/report.ts';
import type { Json } from '../values/json.ts';
import type { TreeBuilder } from './tree-builder.ts';

type Fault = ReturnType<typeof printParseErrorCode>;

const BAD_ESCAPE = ['a backslash in this text starts no valid escape', 'Write a backslash as \\\\.'] as const;
const BAD_NUMBER = ['this is not a number', 'Write it as 12 or 0.5, or put it in double quotes.'] as const;

const FAULTS: Partial<Record<Fault, readonly [what: string, hint: string]>> = {
  PropertyNameExpected: ['a key is expected here', 'Put the key in double quotes, or remove a stray comma.'],
  ValueExpected: ['a value is expected here', 'Add the value, or remove a stray comma.'],
  ColonExpected: ['a colon is expected here', 'Put ":" between the key and its value.'],
  CommaExpected: ['a comma is missing before this', 'Add the comma, or close the list or mapping before it.'],
  CloseBraceExpected: ['a "{" is never closed', 'Add the "}", and check that the file is whole.'],
  CloseBracketExpected: ['a "[" is never closed', 'Add the "]", and check that the file is whole.'],
  EndOfFileExpected: ['there is more after the end of the document', 'Remove it, or an extra bracket before it.'],
  UnexpectedEndOfComment: ['this comment is never closed', 'End it with */.'],
  UnexpectedEndOfString: ['this text is not closed on its line', 'Add the closing quote; write a line break as \\n.'],
  InvalidNumberFormat: BAD_NUMBER,
  UnexpectedEndOfNumber: BAD_NUMBER,
  InvalidUnicode: BAD_ESCAPE,
  InvalidEscapeCharacter: BAD_ESCAPE,
};

/**
 * Tells JSON from YAML in braces, by the double quotes around its keys. A broken JSON file must get JSON's errors, and
 * not be read as YAML.
 */
export function looksLikeJson(text: string): boolean {
  return /^\s*(?:\/[/*]|\[|\{\s*["}/\u201c])/.test(text);
}

/** Allows comments and trailing commas. It stops at the first syntax error, since later ones usually follow from it. */
export function parseJsonText(text: string, builder: TreeBuilder): void {
  const close = (): void => void builder.close();
  visit(
    text,
    {
      onObjectBegin: (offset) => builder.openMapping(offset),
      onObjectProperty: (name, offset) => builder.key(name, offset),
      onObjectEnd: close,
      onArrayBegin: (offset) => builder.openList(offset),
      onArrayEnd: close,
      onLiteralValue: (value: Json, offset, length) => {
        builder.scalar(value, offset, typeof value === 'number' ? text.slice(offset, offset + length) : undefined);
      },
      onError: (code, offset) => {
        const fault = printParseErrorCode(code);
        // A raw tab or other control character inside quotes is accepted, since its meaning is clear.
        if (fault !== 'InvalidCharacter') builder.stop(offset, explain(fault, text.charAt(offset)));
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
}

function explain(fault: Fault, character: string): Problem {
  const [what, hint] = FAULTS[fault] ?? explainSymbol(character);
  return { code: 'syntax_error', message: `This is not valid JSON: ${what}.`, hint };
}

function explainSymbol(character: string): readonly [what: string, hint: string] {
  if (/['\u2018\u2019\u201c\u201d]/.test(character)) {
    return ['these are single or curly quotes', 'Use straight double quotes.'];
  }
  if (character === '#') return ['"#" starts no comment', 'Start a comment with //.'];
  if (/[\p{Z}\p{C}]/u.test(character)) {
    const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    return [`there is an invisible character here (U+${code})`, 'Delete it, or type an ordinary space.'];
  }
  return ['this word has no quotes', 'Put text in double quotes. Only numbers, true, false and null go without.'];
}
