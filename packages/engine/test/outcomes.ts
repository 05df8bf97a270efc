export const ERROR = { kind: 'error', code: 'tool_error', message: 'It went wrong.' } as const;
export const NOT_SENT = { kind: 'not_sent', message: 'The connection was refused.' } as const;
export const REFUSED = { kind: 'refused', code: 'unknown_server', message: 'There is no such server.' } as const;
export const TIMED_OUT = { kind: 'timed_out', message: 'No answer came in time.' } as const;
export const INTERRUPTED = { kind: 'interrupted', message: 'The connection broke.' } as const;
