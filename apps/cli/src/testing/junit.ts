import type { CaseResult } from '@belay/cases';
import { formatDiagnostic, printable } from '@belay/workflow-model';
import { writeUserFile } from '../files/user-files.ts';
import { type FileResult, totalsOf } from './run-test-file.ts';

export async function writeJunit(path: string, files: readonly FileResult[]): Promise<void> {
  const xml = element('testsuites', { name: 'belay', ...countsOf(files) }, files.map(suite));
  await writeUserFile(path, `<?xml version="1.0" encoding="UTF-8"?>\n${xml}\n`);
}

function countsOf(files: readonly FileResult[]) {
  const { passed, failed, errors } = totalsOf(files);
  const ms = files.flatMap(({ cases }) => cases).reduce((sum, { duration_ms }) => sum + duration_ms, 0);
  return { tests: passed + failed + errors, failures: failed, errors, time: ms / 1000 };
}

/** A file that cannot be run counts as one case with an error, so that no reader takes it for a pass. */
function suite(result: FileResult): string {
  const { file, cases, errors, unreached } = result;
  const children = cases.map((one) => testCase(file, one));
  if (errors[0]) {
    const text = errors.map((error) => formatDiagnostic(error, 'error')).join('\n');
    const error = element('error', { message: errors[0].message, type: errors[0].code }, text);
    children.push(element('testcase', { name: file, classname: file, file }, [error]));
  }
  if (unreached.length > 0) children.push(element('system-out', {}, `No case reached: ${unreached.join(', ')}`));
  return element('testsuite', { name: file, ...countsOf([result]) }, children);
}

function testCase(file: string, { name, line, problems, duration_ms }: CaseResult): string {
  const text = problems.map((problem) => `${file}:${problem.line}:${problem.column}: ${problem.message}`).join('\n');
  const failure = problems[0] ? [element('failure', { message: problems[0].message }, text)] : [];
  return element('testcase', { name, classname: file, file, line, time: duration_ms / 1000 }, failure);
}

function element(name: string, attributes: Record<string, string | number>, content: string | string[]): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${asXml(String(value))}"`);
  const start = `<${name}${pairs.join('')}`;
  if (content.length === 0) return `${start}/>`;
  return `${start}>${typeof content === 'string' ? asXml(content) : `\n${content.join('\n')}\n`}</${name}>`;
}

/** XML cannot hold most control characters or a lone surrogate, even escaped. */
function asXml(text: string): string {
  return printable(text.toWellFormed())
    .replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
    .replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}
