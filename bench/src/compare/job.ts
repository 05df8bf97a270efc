/** Each tool answers `{value: value + 1}`: at once, after 0 to 100 ms, or with 100 kB beside it. */
export type Tool = 'next' | 'slow_next' | 'large_next';

/** A chain passes each call's value to the next. A fan-out makes its calls at once, and `sum` joins them. */
export interface Shape {
  readonly kind: 'chain' | 'fan';
  readonly tool: Tool;
  readonly calls: number;
}

export interface Job extends Shape {
  readonly value: number;
}

export type CallTool = (tool: Tool | 'sum', args: Record<string, unknown>) => Promise<{ readonly value: number }>;

/** Only a job that made every one of its calls can give this. */
export function expectedOf({ kind, calls, value }: Job): number {
  return kind === 'chain' ? value + calls : calls * (value + 1);
}

export function stepsOf({ kind, calls }: Shape): number {
  return kind === 'chain' ? calls : calls + 1;
}

/** The job as code, for the systems whose workflows are code. `all` is the system's own way to wait for several steps. */
export async function doJob<Step extends PromiseLike<{ readonly value: number }>>(
  { kind, tool, calls, value: first }: Job,
  step: (...call: Parameters<CallTool>) => Step,
  all: (steps: Step[]) => PromiseLike<readonly { readonly value: number }[]>,
): Promise<number> {
  if (kind === 'fan') {
    const results = await all(Array.from({ length: calls }, () => step(tool, { value: first })));
    return (await step('sum', { values: results.map(({ value }) => value) })).value;
  }
  let value = first;
  for (let n = 0; n < calls; n++) ({ value } = await step(tool, { value }));
  return value;
}
