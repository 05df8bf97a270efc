/** Without a zone, the same text would mean another moment on another worker. */
const ISO_MOMENT = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d))?$/;

/** Milliseconds since 1970 from an ISO 8601 date, or a time with its zone. Undefined for anything else. */
export function parseMoment(value: unknown): number | undefined {
  if (typeof value !== 'string' || !ISO_MOMENT.test(value)) return undefined;
  // `Date.parse` takes 31 February for a day in March.
  if (new Date(value.slice(0, 10)).getUTCDate() !== Number(value.slice(8, 10))) return undefined;
  const at = Date.parse(value);
  return Number.isNaN(at) ? undefined : at;
}
