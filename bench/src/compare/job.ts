/** Each tool answers `{value: value + 1}`: at once, after 0 to 100 ms, after half a second, or with 100 kB beside it. */
export type Tool = 'next' | 'slow_next' | 'long_next' | 'large_next';

/** A chain passes each call's value to the next. A fan-out makes its calls at once, and `sum` joins them. */
export interface Shape {
  readonly kind: 'chain' | 'fan';
  readonly tool: Tool;
  readonly calls: number;
}

export interface Job extends Shape {
  readonly value: number;
}

export interface Answer {
  readonly value: number;
  readonly padding?: string;
}

export type CallTool = (tool: Tool | 'sum', args: Record<string, unknown>) => Promise<Answer>;

export const PADDING_BYTES = 100_000;

/** Only a job that made every one of its calls can give the right answer. */
export function isRight({ kind, tool, calls, value }: Job, answer: Answer | undefined): boolean {
  const expected = kind === 'chain' ? value + calls : value + (calls * (calls + 1)) / 2;
  return answer?.value === expected && (answer.padding ?? '').length === (tool === 'large_next' ? PADDING_BYTES : 0);
}

export function stepsOf({ kind, calls }: Shape): number {
  return kind === 'chain' ? calls : calls + 1;
}

/** The job as code, for the systems whose workflows are code. `all` is the system's own way to wait for several steps. */
export async function doJob<Step extends PromiseLike<Answer>>(
  { kind, tool, calls, value }: Job,
  step: (...call: Parameters<CallTool>) => Step,
  all: (steps: Step[]) => PromiseLike<readonly Answer[]>,
): Promise<Answer> {
  if (kind === 'fan') {
    const answers = await all(Array.from({ length: calls }, (_, n) => step(tool, { value: n })));
    const joined: Answer = await step('sum', { values: [value, ...answers.map((answer) => answer.value)] });
    return joined;
  }
  let answer: Answer = { value };
  for (let n = 0; n < calls; n++) answer = await step(tool, { value: answer.value });
  return answer;
}
