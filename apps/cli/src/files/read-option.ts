import { existsSync } from 'node:fs';
import { BelayError, formatDiagnostic, type Json, parseJson, readDocument } from '@belay/workflow-model';
import { tell } from '../terminal/output.ts';
import { readUserFile } from './user-files.ts';

/** The value of an option such as `--input`: JSON or YAML, or `@FILE` for a file that holds either. */
export async function readValueOption(option: string, given: string, limitBytes: number): Promise<Json> {
  const file = given.startsWith('@') ? given.slice(1) : undefined;
  if (file === '') throw new BelayError('bad_usage', `${option} needs a file's name after the @.`);
  const source = file === undefined ? given : await readUserFile(file, limitBytes);
  if (source.length > limitBytes)
    throw new BelayError('too_large', `${option} is larger than ${limitBytes} bytes (limits.input_size).`);
  const { document, errors, warnings, text } = readDocument(source, {
    file: file ?? option,
    limits: { bytes: limitBytes * 3 },
  });
  if (!document) {
    const problems = errors.map((error) => formatDiagnostic(error, 'error', text));
    throw new BelayError('bad_usage', [`Cannot read ${option}.`, ...problems].join('\n'));
  }
  if (text.trim() === '') {
    const what = file === undefined ? option : `${file === '-' ? 'Standard input' : file}, given as ${option},`;
    throw new BelayError('bad_usage', `${what} is empty. It must hold JSON or YAML.`);
  }
  for (const warning of warnings) tell(formatDiagnostic(warning, 'warning', text));
  return document.value;
}

/** As `readValueOption`, for an option that takes a mapping of names to values. */
export async function readMappingOption(option: string, given: string, limitBytes: number): Promise<Json> {
  const value = await readValueOption(option, given, limitBytes);
  if (typeof value !== 'string') return value;
  throw new BelayError(
    'bad_usage',
    `${option} must be a mapping of names to values, but is text. ${hintFor(option, value)}`,
  );
}

function hintFor(option: string, text: string): string {
  const [, name = 'name', value] = /^([\w-]+)=([^']*)$/.exec(text) ?? [];
  if (value === undefined && (/\.(jsonc?|ya?ml)$/i.test(text) || existsSync(text)))
    return `To read a file, write ${option} @${text}`;
  const meant = value === undefined ? 'value' : (parseJson(value) ?? value);
  return `Write it as JSON: ${option} '{"${name}": ${JSON.stringify(meant)}}'`;
}
