import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-toolsets-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(toolset: string) {
  const known = 'mcp_servers: { crm: { command: crm } }\na2a_agents: { billing: { url: "https://billing.example" } }';
  writeFileSync(join(folder, 'belay.yaml'), `${known}\ntoolsets:\n  ${toolset}\n`);
  return loadSettings({ BELAY_CONFIG: join(folder, 'belay.yaml') }, tmpdir());
}

test.each([
  ['a: { tools: [crm] }', /belay.yaml:4:\d+.*"crm" cannot match any tool/s],
  ['a: { tools: [crm__find] }', /Did you mean "crm.find"/],
  ['a: { tools: [ask_billing] }', /Did you mean "a2a:billing"/],
  ['a: { tools: ["agent:billing"] }', /Did you mean "a2a:billing"/],
  ['a: { tools: [run_refund] }', /Did you mean "workflow:refund"/],
  ['a: { tools: [crn.find] }', /"crn.find" names no server or service/],
  ['a: { tools: ["a2a:biling"] }', /names no agent.*"billing"/s],
  ['a: { tools: ["crm.*"], namespace: other }', /not open to the namespace "other"/],
  ['a/b: { tools: ["crm.*"] }', /"a\/b"/],
  ['a: { tools: ["crm.*"], role: [x] }', /"role"/],
  ['a: { tools: ["crm.*"], roles: [] }', /roles/],
])('the toolset %s is refused', (toolset, message) => {
  expect(() => load(toolset)).toThrow(message);
});

test('a toolset is open to every key of the default namespace, and lists its tools', () => {
  const tools = ['crm.*', 'a2a:bill*', 'workflow:later', '*.read_*'];
  expect(load(`a: { tools: ${JSON.stringify(tools)} }`).toolsets.get('a')).toEqual({
    name: 'a',
    namespace: 'default',
    search: false,
    tools,
  });
});
