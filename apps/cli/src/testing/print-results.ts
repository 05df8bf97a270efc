import { count, print } from '../terminal/output.ts';
import type { FileResult, Totals } from './run-test-file.ts';

export function printFileResult({ file, cases, unreached, errors }: FileResult): void {
  print(errors.length > 0 ? `${file}: not run` : file);
  for (const { name, passed, problems, notes } of cases) {
    print(`  ${passed ? 'ok  ' : 'FAIL'} ${name}`);
    let place = '';
    for (const { message, line, column } of problems) {
      if (place !== `${file}:${line}:${column}`) {
        place = `${file}:${line}:${column}`;
        print(`       ${place}`);
      }
      print(message.replace(/^/gm, '         '));
    }
    for (const note of notes) print(`       note: ${note}`);
  }
  if (unreached.length > 0) print(`  No case reached: ${unreached.join(', ')}`);
}

export function printTotals({ passed, failed, errors }: Totals): void {
  const unusable = errors === 0 ? '' : `, ${count(errors, 'file')} not run`;
  print(`\n${passed} passed, ${failed} failed${unusable}`);
}
