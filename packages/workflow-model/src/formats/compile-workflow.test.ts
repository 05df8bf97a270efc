import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatDiagnostic } from '../diagnostics/format-diagnostic.ts';
import { compileWorkflow } from './compile-workflow.ts';
import { graphJsonSchema } from './graph/schema.ts';

test.each([
  ['', 'empty'],
  ['[1]', 'a list'],
  ['name: x\nparameters: {}', 'tool definition'],
  ['nodes: [{node_id: a}]', 'graph of agents'],
  ['name: x\nsections: []', 'old layout'],
  ['mcpServers: {}', 'settings file'],
])('refuses %j once, saying what it is', (source, words) => {
  expect(compileWorkflow(source)).toMatchObject({ plan: null, errors: [{ message: expect.stringContaining(words) }] });
});

test('counts nodes against their limit while reading', () => {
  expect(compileWorkflow('nodes: [1, 2, 3]', { limits: { nodes: 2 } }).errors).toMatchObject([
    { message: expect.stringContaining('limits.document_nodes') },
  ]);
});

describe("a workflow's id", () => {
  const idOf = (top: object) => {
    return compileWorkflow(JSON.stringify({ ...top, nodes: [{ id: 'a', mcp_server: 's', tool: 't' }] })).plan?.id;
  };

  test.each([
    ['Hello, World!', 'hello-world'],
    ['Отчёт / 报告', 'отчёт-报告'],
    ['हिन्दी नाम', 'हिन्दी-नाम'],
  ])('is a slug of the name %s', (name, id) => {
    expect(idOf({ name })).toBe(id);
  });

  test('differs between names that have no letters', () => {
    expect(idOf({ name: '🎉' })).not.toBe(idOf({ name: '🚀' }));
  });

  test.each(['a/b', '..', 'a\0', '\ud800', 'x'.repeat(201)])('may not be %j', (id) => {
    expect(idOf({ name: 'x', id })).toBeUndefined();
  });

  test('fits a URL and a text column whatever the name', async () => {
    const names = fc.oneof(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), fc.constant('𠀀'.repeat(150)));
    const property = fc.property(names, (name) => {
      const id = idOf({ name: `${name}\0` }) ?? '';
      expect(id).toMatch(/^[^\p{Cc}\p{Cs}/\\.]+$/u);
      expect(id.length).toBeLessThanOrEqual(200);
    });
    await fc.assert(property, { seed: 2 });
  });
});

test("the editors' schema has the required keys and the shapes of named entries", () => {
  expect(graphJsonSchema()).toMatchObject({
    required: ['name', 'nodes'],
    properties: {
      inputs: { type: 'object', additionalProperties: { properties: { required: { type: 'boolean' } } } },
      nodes: {
        items: {
          anyOf: [
            { required: ['id', 'mcp_server', 'tool'], properties: { params: { type: 'object' } } },
            { required: expect.arrayContaining(['id', 'type']) },
          ],
        },
      },
    },
  });
});

describe('gives a plan or errors, and never an exception', () => {
  const yaml = `name: x
inputs: {n: {type: integer, default: 1}}
nodes:
  - &a {id: a, mcp_server: s, tool: t, timeout: 5s, repeatable: yes}
  - <<: *a
    id: b
    params: {x: "\${a.y} $$", y: [1, "\${env:E}"]}
edges: [{source: a, target: b}]`;
  const json = JSON.stringify(compileWorkflow(yaml).definition, null, 1);

  function expectAnAnswer(source: string | Uint8Array): void {
    const { plan, errors, source: text } = compileWorkflow(source);
    expect(plan === null).toBe(errors.length > 0);
    for (const error of errors) {
      expect(Math.min(error.line, error.column)).toBeGreaterThan(0);
      expect(formatDiagnostic(error, 'error', text)).not.toMatch(/(?!\n)\p{Cc}/u);
    }
  }

  test('for any bytes', async () => {
    await fc.assert(fc.property(fc.uint8Array({ maxLength: 60 }), expectAnAnswer), { seed: 3, numRuns: 1000 });
  });

  test('for a document with pieces cut out and put in', async () => {
    const piece = fc.constantFrom('', ...'{}[]:,"\'\n\t*&!#$-\0'.split(''), 'null', '${', '__proto__', '*a');
    const edits = fc.array(fc.tuple(fc.nat(json.length), fc.nat(8), piece), { maxLength: 3 });
    const property = fc.property(fc.constantFrom(yaml, json), edits, (start, changes) => {
      expectAnAnswer(changes.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), start));
    });
    await fc.assert(property, { seed: 4, numRuns: 2000 });
  });

  test('for any value under any key', async () => {
    const keys = fc.constantFrom('id', 'name', 'inputs', 'triggers', 'edges', 'nodes', 'params', 'type', 'timeout');
    const property = fc.property(keys, fc.jsonValue(), (key, value) => {
      const node = { id: 'a', mcp_server: 's', tool: 't', [key]: value };
      expectAnAnswer(JSON.stringify({ name: 'x', nodes: [node], [key]: value }));
    });
    await fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});
