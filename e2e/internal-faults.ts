/** What a JavaScript error, a database's error or a validator's own words look like in a reply. */
export const INTERNAL_FAULT =
  /internal_error|"code":-32603|TypeError|RangeError|Cannot read prop|Cannot convert|is not a function|is not iterable|call stack|Invalid time value|URI malformed|invalid byte sequence|Invalid input|Invalid string|Invalid option|Too (big|small)|Unrecognized key|received NaN|must match pattern|invalid_type|invalid_union/;

/** The errors in a server's log. */
export function errorsLoggedBy({ process: { stdout, stderr } }) {
  return `${stdout}\n${stderr}`.split('\n').filter((line) => /^\S+ (error|fatal) |"level":"(error|fatal)"/.test(line));
}
