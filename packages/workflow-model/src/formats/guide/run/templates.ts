import type { DocumentPath } from '../../../diagnostics/report.ts';
import { quote } from '../../../diagnostics/wording.ts';
import { literal } from '../../../expressions/build.ts';
import { splitPath } from '../../../expressions/read-path.ts';
import type { Expression } from '../../../plan/expression.ts';
import type { Json } from '../../../values/json.ts';
import { compileValue } from '../../compile-value.ts';
import { BRACED_REFERENCE, interpolate } from '../../interpolate.ts';
import { type Guarded, type Names, resolvePath } from './names.ts';
import { noticeNames } from './notices.ts';
import { allOf } from './sequence.ts';

const HINT = 'Write ${input.x}, ${steps.slug.path}, ${previous.path} or ${item}. For a literal "${", write "$${".';

/** A value whose texts may hold references. It is defined when all of them are. */
export function compileTemplate(names: Names, written: Json, at: DocumentPath): Guarded {
  const tests: Expression[] = [];

  function reference(body: string, isClosed: boolean, place: DocumentPath): Expression {
    const path = splitPath(body.trim());
    if (!isClosed || path.includes('') || /[\s:{]/.test(path[0] ?? '')) {
      const message = `${quote(`\${${body}${isClosed ? '}' : ''}`)} is not a reference.`;
      names.parts.fault(place, { code: 'bad_reference', message, hint: HINT });
      return literal(null);
    }
    const { value, defined, isBare } = resolvePath(names, path, place);
    if (isBare) noticeNames(names, place, path.slice(0, 1));
    tests.push(defined);
    return value;
  }

  const value = compileValue(written, at, (text, place) =>
    interpolate(text, BRACED_REFERENCE, ([, body = '', closing]) => reference(body, closing === '}', place)),
  );
  return { value, defined: allOf(tests) };
}
