import { expect, test } from 'vitest';
import { suggest } from './suggest.ts';

test.each([
  ['nmae', 'name'],
  ['mcpServer', 'mcp_server'],
  ['server', 'mcp_server'],
  ['colour', undefined],
  ['x', undefined],
])('for %s the suggestion is %s', (word, expected) => {
  expect(suggest(word, ['a', 'id', 'name', 'mcp_server', 'tool'])).toBe(expected);
});
