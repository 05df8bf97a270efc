export interface Usage {
  readonly input_tokens: number;
  readonly output_tokens: number;
}

export function totalUsage(before: Usage | null | undefined, more: Usage): Usage {
  return {
    input_tokens: (before?.input_tokens ?? 0) + more.input_tokens,
    output_tokens: (before?.output_tokens ?? 0) + more.output_tokens,
  };
}
