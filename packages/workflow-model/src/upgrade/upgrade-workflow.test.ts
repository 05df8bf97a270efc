import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decodeText, encodeLike } from '../document/decode-text.ts';
import { readDocument } from '../document/read-document.ts';
import { compileWorkflow } from '../formats/compile-workflow.ts';
import { readGuide } from '../formats/guide/read-guide.ts';
import { upgradeWorkflow } from './upgrade-workflow.ts';

const placeless = (source: string) =>
  JSON.stringify(compileWorkflow(source).plan, (key, value) =>
    ['line', 'column', 'path'].includes(key) && !Array.isArray(value) ? 0 : value,
  );

function upgraded(before: string): string {
  const { source, errors, kept } = upgradeWorkflow(before);
  expect([...errors, ...kept]).toEqual([]);
  expect(placeless(source)).toBe(placeless(before));
  expect(upgradeWorkflow(source)).toMatchObject({ source, changes: [] });
  return source;
}

const folder = new URL('../../../../examples/', import.meta.url);
const examples = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
  (file) => /(?<!belay|\.test|\.openapi)\.(yaml|json)$/.test(file) && !/(^|\/)(\.|node_modules)/.test(file),
);

test.each(examples)('the example %s keeps its plan and its lines', (file) => {
  const before = readFileSync(new URL(file, folder), 'utf8');
  const comments = (text: string) => text.match(/^\s*(#|\/\/).*/gm);
  expect(compileWorkflow(before).errors).toEqual([]);
  expect(comments(upgraded(before))).toEqual(comments(before));
});

const OLD = `# Hands over.
name:   desk   # spaced
agents:
- id: first # the first
  instructions: |
    Be brief.
    - id: not an agent
# the second
- model: m
  id: second
- {name: Third, id: third}
steps:
  - id: twice
    type: loop
    over: [yes, no]
    do:
      - {id: pass, type: handoff, target_agent: second, stream: No, context: {target_agent: yes}}
`;
const NEW = `# Hands over.
schema_version: 1
name:   desk   # spaced
agents:
  first: # the first
    instructions: |
      Be brief.
      - id: not an agent
  # the second
  second:
    model: m
  third: {name: Third}
steps:
  - id: twice
    type: loop
    over: [yes, no]
    do:
      - {id: pass, type: handoff, to: second, stream: false, context: {target_agent: yes}}
`;

test.each(['\n', '\r\n'])('older spellings in YAML are rewritten in place, with lines that end in %j', (newline) => {
  expect(upgraded(OLD.replaceAll('\n', newline))).toBe(NEW.replaceAll('\n', newline));
  expect(upgradeWorkflow(OLD).changes.map(({ line, message }) => `${line} ${message}`)).toEqual([
    '2 Added "schema_version: 1".',
    '3 Made "agents" a mapping by id.',
    '17 Renamed "target_agent" to "to".',
    '17 Replaced "No" with false.',
  ]);
});

test('JSON keeps its comments and its tabs', () => {
  const json = (version: string, agents: string, rest: string) =>
    `// Top\n{\n\t"$schema": "s",\n\t${version}"name": "desk", /* why */\n\t"agents": ${agents},\n\t"steps": [{"id": "a", "type": "handoff", ${rest}},],\n}`;
  const before = json(
    '',
    '[\n\t\t{\n\t\t\t"id": "x",\n\t\t\t"model": "m" // fast\n\t\t}\n\t]',
    '"target_agent": "x", "stream": "yes"',
  );
  expect(upgraded(before)).toBe(
    json(
      '"schema_version": 1,\n\t',
      '{\n\t\t"x": {\n\t\t\t"model": "m" // fast\n\t\t}\n\t}',
      '"to": "x", "stream": true',
    ),
  );
});

test('a "yes" that an anchor shares with an argument is left, and named', () => {
  const before =
    'name: x\nnodes:\n  - {id: a, mcp_server: s, tool: t, repeatable: &y yes, requires_approval: no, params: {say: *y}}';
  const { source, kept } = upgradeWorkflow(before);
  expect(source).toBe(`schema_version: 1\n${before.replace('approval: no', 'approval: false')}`);
  expect(kept).toMatchObject([{ path: 'nodes[0].repeatable' }]);
});

test.each(['', 'name: [', 'name: x\nnodes: []', '{"mcpServers": {}}'])(
  '%j is left as it is, with its errors',
  (source) => {
    expect(upgradeWorkflow(source)).toMatchObject({ source, changes: [], errors: [{}] });
  },
);

test.each([
  Buffer.from(OLD),
  Buffer.from(`\ufeff${OLD}`),
  Buffer.from(`\ufeff${OLD}`, 'utf16le'),
  Buffer.from(`\ufeff${OLD}`, 'utf16le').swap16(),
])('text is written back in the encoding that it came in (%#)', (bytes) => {
  expect(Buffer.from(encodeLike(bytes, decodeText(bytes).text))).toEqual(bytes);
});

describe('the old layout', () => {
  const SECTIONS = `# The greenhouse.
name: greenhouse
# All of it
sections:
  - title: Overview # first
    content: Waters the beds.
  - title: Tools
    tools:
      sensing:
        # The cheap one
        - tool: garden-measure
          description: Before watering
  - title: Routines
    workflows:
      # Every morning
      - name: Morning
        user_request: Water the beds
        jobs:
          check:
            steps:
              - &measure {name: Measure, tool: garden-measure}
              - {name: Agree, requires_user_approval: yes}
            outputs: {moisture: latest}
      - name: Flood
        settings: {requires_approval: true, dangerous: true}
        jobs:
          check:
            steps:
              - <<: *measure
                loop: true
          pour:
            needs: [check]
            steps:
              - name: Pour
                tool: garden-pour # slowly
  - title: Advice
    diagram: beds.png
    best_practices:
      - {title: Measure first, good_example: Measure, bad_example: Guess}
      - {title: Frost, warnings: [Never pour on ice]}
examples:
  - user_query: Is it dry?
    conversation:
      - {role: user, message: Is it dry?}
      - {role: assistant, action: measure, message: Let me look.}
`;
  const asJson = `// The greenhouse.\n${JSON.stringify(readDocument(SECTIONS).document.value, null, 2)}`;

  test.each([SECTIONS, SECTIONS.replaceAll('\n', '\r\n'), asJson])(
    'becomes a strictly valid guide, once (%#)',
    (before) => {
      const { source, changes, errors } = upgradeWorkflow(before);
      expect([...errors, ...compileWorkflow(source, { strict: true }).errors]).toEqual([]);
      expect(upgradeWorkflow(source)).toMatchObject({ source, changes: [] });
      expect(readGuide(source).guide).toMatchObject({
        overview: expect.stringMatching(/^Waters the beds.*Frost.*- Never pour on ice/s),
        tool_guide: [{ tool: 'garden-measure', category: 'sensing', when: 'Before watering' }],
        best_practices: [{ title: 'Measure first', do: 'Measure', dont: 'Guess' }],
        jobs: [
          { id: 'check', steps: [{ tool: 'garden-measure' }, { action: 'confirm' }] },
          { id: 'check-2', steps: [{ action: 'confirm' }, { tool: 'garden-measure', dangerous: true, loop: {} }] },
          { id: 'pour', needs: ['check-2'], steps: [{ dangerous: true }] },
        ],
        examples: [{ trigger: 'Is it dry?', flow: [{ tool: 'garden-measure' }] }, { trigger: 'Water the beds' }],
      });
      expect(readGuide(source).guide.jobs[0].steps[0].dangerous).toBeUndefined();
      expect(changes.filter(({ kind }) => kind === 'not_carried').map(({ path }) => path)).toEqual([
        'sections[2].workflows[0].jobs.check.outputs',
        'sections[3].diagram',
      ]);
      for (const comment of [...before.match(/(#|\/\/) [^\r\n]*/g), 'beds.png']) expect(source).toContain(comment);
    },
  );
});
