import { expect, test } from 'vitest';
import { readGuide } from './read-guide.ts';
import { renderGuidance, renderGuideMarkdown, renderGuidePrompt, renderGuideYaml } from './render.ts';

let count = 0;
/** A text that nothing else in the guide holds. */
const mark = () => `mark${++count}x`;

const WRITTEN = {
  settings: { estimated_duration: mark() },
  code_generation_rules: { [mark()]: [mark(), { do: `${mark()}\n${mark()}` }] },
  coding_guidelines: [mark()],
  anti_patterns: [{ pattern: mark(), wrong: `\`\`\`\n## ${mark()}`, why: mark(), correct: mark() }],
  examples: [
    { trigger: mark(), flow: [{ tool: mark(), says: mark(), with: { [mark()]: [mark()] } }, { action: mark() }] },
  ],
  jobs: {
    first: { steps: [{ action: mark() }] },
    [mark()]: {
      name: mark(),
      description: mark(),
      if: mark(),
      needs: ['first'],
      steps: [
        {
          name: mark(),
          tool: mark(),
          description: mark(),
          with: { a: mark() },
          loop: { over: mark(), item: mark(), until: mark() },
          validation: { check: mark() },
        },
      ],
    },
  },
  warnings: [mark(), 'yes', '2020-01-01'],
  best_practices: [{ title: mark(), do: mark(), dont: mark() }],
  overview: `## ${mark()}\n\`\`\`\n${mark()}`,
  tool_guide: [
    { tool: mark(), category: mark(), when: mark(), notes: mark(), preconditions: [mark()], examples: [mark()] },
  ],
  mcp_tools: [mark()],
  prompt_sections: { core: ['Overview', 'warnings'] },
  tags: [mark()],
  category: mark(),
  description: mark(),
  name: mark(),
};
const source = JSON.stringify(WRITTEN).replace('{', '{"version": 1.10, ');
const { guide } = readGuide(source, { strict: true });

const headings = (markdown: string) => markdown.replace(/^(`{3,})\n[^]*?^\1$/gm, '').match(/(?<=^## ).*/gm);

test('the Markdown has every text of the guide, under its sections in their order', () => {
  const markdown = renderGuideMarkdown(guide);
  expect(new Set(markdown.match(/mark\d+x/g)).size).toBe(count);
  expect(headings(markdown)?.join(', ')).toBe(
    'Overview, Tool Guide, Best Practices, Warnings, Jobs, Examples, Anti Patterns, Coding Guidelines, Code Generation Rules, Settings',
  );
});

test('the YAML loads back to the same guide, and keeps the comments of YAML', () => {
  const yaml = renderGuideYaml(guide, source);
  expect(yaml).toMatch(/^name: mark/m);
  expect(readGuide(yaml, { strict: true }).guide).toEqual({ ...guide, version: '1.10' });
  expect(renderGuideYaml(guide, `# Mine\r\n${yaml}`)).toBe(`# Mine\n${yaml}`);
});

test('a prompt holds the core sections, and its tool gives the others', () => {
  const { text, guidanceTool } = renderGuidePrompt(guide);
  expect(headings(text)).toEqual(['Overview', 'Warnings', 'More Guidance']);
  expect(guidanceTool).toMatchObject({ name: 'get_workflow_guidance', inputSchema: { required: ['section_names'] } });
  const asked = renderGuidance(guide, ['jobs', 'Best Practices', 'exampels']);
  expect([headings(asked.text), asked.isError]).toEqual([['Jobs', 'Best Practices'], false]);
  expect(asked.text).toContain('Did you mean "examples"?');
  expect(renderGuidance(guide, 'nothing')).toMatchObject({
    isError: true,
    text: expect.stringContaining('tool_guide'),
  });
});

test('without core sections, the prompt is the whole guide', () => {
  const whole = { ...guide, core: undefined };
  expect(renderGuidePrompt(whole)).toEqual({ text: renderGuideMarkdown(whole), guidanceTool: null });
});
