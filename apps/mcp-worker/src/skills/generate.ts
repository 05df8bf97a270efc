import type { FORMATS, SkillResult, ToolDescription } from '@belay/runtime';
import { type Diagnostic, graphJsonSchema, guideJsonSchema, stepsJsonSchema } from '@belay/workflow-model';

const MOST_REPAIRS = 3;
/** If the list of tools is longer than this, their schemas are left out. If it is still too long, it is truncated. */
const TOOL_LIST_CHARS = 60_000;

type Format = (typeof FORMATS)[number];

const FORMAT_NOTES: Record<Format, { schema: () => object; notes: string }> = {
  steps: {
    schema: stepsJsonSchema,
    notes: `Write YAML with "id", "name", "inputs" and "steps". The run starts at the first step and follows each "next"; a step with no "next" ends it. "output" names the variable for a step's result. Refer to values as $input.name and $variable.field. A condition's "field" has no $.
Example:
id: copy-note
name: Copy a note
inputs: { path: { type: string } }
steps:
  - { id: read, type: mcp, server: file_tools, tool: read_file, arguments: { path: $input.path }, output: note, next: done }
  - { id: done, type: end, result: { text: $note.content } }`,
  },
  graph: {
    schema: graphJsonSchema,
    notes: `Write JSON with "name", "nodes" and "edges". The graph has no cycles. Refer to the run's input as \${params.name}, and to an earlier node's result as \${node_id.field}; an edge must lead from that node.`,
  },
  guide: {
    schema: guideJsonSchema,
    notes: `Write YAML with "name", "description" and "jobs". A step names its tool as server-tool. Its "with" refers to \${input.name} and \${previous.field}.`,
  },
};

export interface Author {
  /** One model turn. */
  ask(instructions: string, prompt: string): Promise<string>;
  check(source: string): Promise<{ errors: readonly Diagnostic[]; warnings: readonly Diagnostic[] }>;
}

export async function generateWorkflow(
  { description, format }: { readonly description: string; readonly format: Format },
  tools: ReadonlyMap<string, readonly ToolDescription[]>,
  author: Author,
): Promise<SkillResult<'generate'>> {
  const { schema, notes } = FORMAT_NOTES[format];
  const instructions = [
    'You write workflows for the Belay engine. Answer with the workflow document alone, and no explanation.',
    notes,
    `The document must fit this JSON Schema:\n${JSON.stringify(schema())}`,
    `Call only these tools, and define no servers of your own:\n${listTools(tools)}`,
  ].join('\n\n');
  const task = `Write a workflow that does this:\n${description}`;
  let prompt = task;
  for (let repairs = 0; ; repairs++) {
    const source = documentIn(await author.ask(instructions, prompt));
    const { errors, warnings } = await author.check(source);
    if (errors.length === 0 || repairs === MOST_REPAIRS) {
      const diagnostics = [
        ...errors.map((error) => ({ ...error, severity: 'error' as const })),
        ...warnings.map((warning) => ({ ...warning, severity: 'warning' as const })),
      ];
      return { source, valid: errors.length === 0, diagnostics };
    }
    prompt = `${task}\n\nYour last attempt was:\n${source}\nIt has these errors:\n${describeDiagnostics(errors)}\n\nAnswer with the whole corrected document.`;
  }
}

function listTools(tools: ReadonlyMap<string, readonly ToolDescription[]>): string {
  const all = [...tools].flatMap(([server, list]) => list.map((tool) => ({ server, ...tool })));
  const full = all.map(({ server, name, description, inputSchema, outputSchema }) =>
    JSON.stringify({ server, tool: name, description, inputSchema, outputSchema }),
  );
  if (full.join('\n').length <= TOOL_LIST_CHARS) return full.join('\n');
  const brief = all.map(({ server, name, description, inputSchema }) =>
    JSON.stringify({ server, tool: name, description: description?.slice(0, 120), required: inputSchema.required }),
  );
  return brief.join('\n').slice(0, TOOL_LIST_CHARS);
}

/**
 * Extracts the document from a model's answer, which often has a code fence and prose despite the instructions. Only
 * unindented fences count, since one inside the document would be indented.
 */
function documentIn(answer: string): string {
  const lines = answer.split(/\r?\n/);
  const [open, close] = lines.flatMap((line, index) => (line.startsWith('```') ? [index] : []));
  return `${(open === undefined ? lines : lines.slice(open + 1, close))
    .join('\n')
    .replace(/^\s*\n/, '')
    .trimEnd()}\n`;
}

const MOST_SHOWN = 20;

/** Formats diagnostics one to a line, without code frames, for a model or an A2A caller. */
export function describeDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .slice(0, MOST_SHOWN)
    .map(({ line, column, message, hint }) => `Line ${line}, column ${column}: ${message}${hint ? ` ${hint}` : ''}`)
    .join('\n');
}
