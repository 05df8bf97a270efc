import { expect, test } from 'vitest';
import { shownFailure } from './shown-failure.ts';

test.each([
  [
    'The service "Shop" at http://shop.internal:81 cannot be reached (connect ECONNREFUSED 10.0.0.7:81). Check that it is running, and its url.',
    'The service "Shop" cannot be reached.',
  ],
  [
    'The service "Shop" at http://shop:81 answered HTTP 404: No /orders/7. See http://shop:81/help',
    'The service "Shop" answered HTTP 404: No /orders/7. See [hidden]/help',
  ],
  [
    'The server "crm" exited with code 1. Its standard error ended with:\nat /srv/crm.js\nfor ada',
    'The server "crm" exited with code 1.',
  ],
  [
    'The module cannot load "/srv/belay/calc.mjs" (file:///srv/a.mjs).',
    'The module cannot load "[hidden]" ([hidden]).',
  ],
  ['The proxy at proxy.internal:3128 does not let Belay in.', 'The proxy at [hidden] does not let Belay in.'],
])('a caller is not told where a server is: %s', (message, shown) => {
  expect(shownFailure({ code: 'any', message, step: null }).message).toBe(shown);
});

test("a tool's own error keeps the paths and links that it gives", () => {
  const failure = { code: 'tool_error', message: 'No /docs/a.txt. See https://example.com/help.', step: null };
  expect(shownFailure(failure)).toEqual(failure);
});
