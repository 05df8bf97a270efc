import { type Json, readDocument } from '@belay/workflow-model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addNode, connect, remove, renameInput, renameNode, setFields } from '../graph/edits.ts';
import { type Graph, readGraph, writeGraph } from '../graph/graph-document.ts';
import { patchJson } from './patch-json.ts';
import { rewrite } from './rewrite.ts';

const valueOf = (text: string) => readDocument(text).document!.value as Record<string, Json>;

function edit(text: string, change: (graph: Graph) => Graph) {
  const graph = readGraph(text)!;
  const wanted = writeGraph(change(graph));
  const result = rewrite(text, graph.top, wanted);
  expect(valueOf(result.source)).toEqual(wanted);
  return result;
}

const YAML = `# Owned by billing
name: Refund # shown in the console
x-team: { pager: 12345678901234567890 }
nodes:
  # Looks it up
  - id: find
    mcp_server: crm
    tool: find
    params: &shared { order: A1 }
  # Pays it
  - id: pay
    type: a2a_call
    agent: billing
    params: *shared
edges:
  - { source: find, target: pay, label: kept }
`;

const JSONC = `{
  // Owned by billing
  "name": "Refund", /* shown in the console */
  "x-team": { "pager": 12345678901234567890 },
  "nodes": [
    { "id": "find", "mcp_server": "crm", "tool": "find", "params": { "order": "A1" } }, // Looks it up
    { "id": "pay", "type": "a2a_call", "agent": "billing", /* Pays it */ "params": { "order": "A1" } },
  ],
  "edges": [{ "source": "find", "target": "pay", "label": "kept" }]
}`;

test.each([YAML, JSONC])('edits keep comments, unknown fields and long numbers (%#)', (text) => {
  const { source, lostComments } = edit(text, (graph) => {
    const added = addNode(
      setFields(graph, 'find', { params: { order: 'B2' } }),
      'log',
      { tool: 'log' },
      { x: 0, y: 9 },
    );
    return connect(renameNode(added, 'find', 'look'), { source: 'pay', target: 'log' });
  });
  expect(lostComments).toEqual([]);
  for (const kept of ['Owned by billing', 'shown in the console', 'Looks it up', 'Pays it', '12345678901234567890'])
    expect(source).toContain(kept);
  expect(valueOf(source)).toMatchObject({
    nodes: [{ id: 'look', params: { order: 'B2' } }, { agent: 'billing', params: { order: 'A1' } }, { id: 'log' }],
    edges: [{ source: 'look', label: 'kept' }, { target: 'log' }],
  });
});

test.each([YAML, JSONC])('a comment that goes with its node is reported (%#)', (text) => {
  const { source, lostComments } = edit(text, (graph) => remove(graph, ['pay']));
  expect(lostComments).toEqual([expect.stringContaining('Pays it')]);
  expect(source).toContain('Looks it up');
});

test.each([YAML, JSONC])('the nodes after a deleted one keep their own comments (%#)', (text) => {
  expect(edit(text, (graph) => remove(graph, ['find'])).source).toContain('Pays it');
});

test('renaming follows references at any depth, and leaves look-alikes alone', () => {
  const params = { a: ['${a.x} ${ a } $${a.x} ${ab.x} ${a.b.x}'], b: '${params.n.0} ${params.nn}' };
  const nodes = [{ id: 'a' }, { id: 'ab' }, { id: 'a.b' }, { id: 'c', params }];
  const text = JSON.stringify({ name: 'x', inputs: { n: {}, nn: {} }, nodes });
  const { source } = edit(text, (graph) => renameInput(renameNode(graph, 'a', 'z'), 'n', 'm'));
  expect(valueOf(source).nodes![3].params).toEqual({
    a: ['${z.x} ${z} $${a.x} ${ab.x} ${a.b.x}'],
    b: '${params.m.0} ${params.nn}',
  });
});

test('a patch of JSON gives the wanted value, whatever the layout and the comments', async () => {
  const { tree } = fc.letrec<{ tree: Json }>((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom<Json>(1, null, 'a, b', 'http://x'),
      fc.array(tie('tree'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('tree'), { noNullPrototype: true }),
    ),
  }));
  const property = fc.property(tree, tree, fc.constantFrom(0, 2), (old, wanted, indent) => {
    const text = JSON.stringify({ v: old }, null, indent).replaceAll('\n', ' // note\n');
    expect(valueOf(patchJson(text, { v: old }, { v: wanted }))).toEqual({ v: wanted });
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
