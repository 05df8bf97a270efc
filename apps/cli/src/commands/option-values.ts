import { POOL_NAME } from '@belay/runtime';
import { labelProblem } from '@belay/workflow-model';
import { InvalidArgumentError, Option } from 'commander';

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}

/** For an option that may be repeated, or given as a list parted by commas. */
export function listOf<Word extends string>(choices: readonly Word[]): (text: string, earlier?: Word[]) => Word[] {
  return (text, earlier = []) => [
    ...earlier,
    ...text.split(',').map((given) => {
      const word = choices.find((choice) => choice === given.trim().toLowerCase());
      if (word === undefined) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
      return word;
    }),
  ];
}

/** It may be given more than once, and adds to `always`. */
export function poolOption(description: string, always: readonly string[]): Option {
  return new Option('--pool <name>', description).argParser((name, before: readonly string[] | undefined) => {
    if (!POOL_NAME.test(name)) throw new InvalidArgumentError('A pool is named with letters, digits, - and _.');
    return [...(before ?? always), name];
  });
}

/** `--label name:value`, or `name=value`. It may be given more than once. */
export function labelOption(description: string): Option {
  return new Option('--label <name:value>', description).argParser((text, before: [string, string][] | undefined) => {
    const [, name, value] = /^([^:=]+)[:=](.*)$/s.exec(text) ?? [];
    if (name === undefined || value === undefined)
      throw new InvalidArgumentError('Write name:value, such as order:1042.');
    const problem = labelProblem(name, value);
    if (problem) throw new InvalidArgumentError(problem);
    const label: [string, string] = [name, value];
    return [...(before ?? []), label];
  });
}
