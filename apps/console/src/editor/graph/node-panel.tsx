import {
  callOptionsSchema,
  formatPath,
  isJsonObject,
  type Json,
  type Plan,
  type ToolCatalog,
  toJsonSchema,
} from '@belay/workflow-model';
import { ChevronRight, Copy, X } from 'lucide-react';
import { useMemo } from 'react';
import { shapeOf } from '../../schema-form/field-shape.ts';
import type { FieldPath } from '../../schema-form/form-context.tsx';
import { SchemaForm } from '../../schema-form/schema-form.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { CodeBlock } from '../../ui/code.tsx';
import { Field, Input, Select } from '../../ui/fields.tsx';
import { Notice } from '../../ui/states.tsx';
import { knownFrom, scopeOf } from '../expressions/scope.ts';
import type { TrialRun } from '../page/run-bar.tsx';
import { type Problem, textOf } from '../page/use-findings.ts';
import { type Change, connect, remove, renameNode, setFields } from './edits.ts';
import { ancestorsOf, describeCall, type Graph, type GraphNode, isAgentCall, wordOf } from './graph-document.ts';
import { NameField } from './name-field.tsx';
import { RecoveryFields } from './recovery-fields.tsx';
import { ReferenceInput } from './reference-input.tsx';
import { referencesFor, toolOf } from './references.ts';

const OPTIONS_SCHEMA = toJsonSchema(callOptionsSchema, 'Call options');
const OPTIONS = Object.keys(callOptionsSchema.shape);
const ANY_ARGUMENTS = { type: 'object' };

interface NodePanelProps {
  readonly graph: Graph;
  readonly plan: Plan | undefined;
  readonly node: GraphNode;
  readonly catalog: ToolCatalog | undefined;
  readonly problems: readonly Problem[];
  readonly run: TrialRun | undefined;
  readonly change: Change;
  readonly onSelect: (id?: string) => void;
  readonly onDuplicate: () => void;
}

export function NodePanel({
  graph,
  plan,
  node,
  catalog,
  problems,
  run,
  change,
  onSelect,
  onDuplicate,
}: NodePanelProps) {
  const { id, fields } = node;
  const tool = toolOf(node, catalog);
  const outcome = run?.outcomes.get(id);
  const references = useMemo(
    () => referencesFor(graph, id, catalog, (of) => run?.outcomes.get(of)?.output),
    [graph, id, catalog, run],
  );
  const scope = useMemo(() => {
    const resultOf = (name: string) => {
      const earlier = graph.nodes.find((each) => each.id === name);
      return knownFrom(earlier && toolOf(earlier, catalog)?.outputSchema, run?.outcomes.get(name)?.output);
    };
    return plan && scopeOf(plan, id, resultOf);
  }, [graph, plan, id, catalog, run]);
  const set = (changes: Record<string, Json | undefined>) =>
    change((now) => setFields(now, id, changes), `${id} ${document.activeElement?.id}`);
  const placeOf = (path: FieldPath) => formatPath(['nodes', graph.nodes.indexOf(node), ...path]);
  const errorAt = (path: FieldPath) => textOf(problems.find((problem) => problem.path === placeOf(path)));
  const shape = shapeOf(tool?.inputSchema, tool?.inputSchema ?? null);
  const names = [shape.kind === 'object' && shape.properties, isJsonObject(fields.params) && fields.params];
  const boxes = shape.kind === 'object' ? names.flatMap((each) => Object.keys(each || {})) : [];
  const isAbout = (name: string | number, { code, path, message }: Problem) =>
    path === placeOf(['params', name]) ||
    (code === 'missing_argument' && message.includes(`argument ${JSON.stringify(name)}`));
  const isUnderABox = (problem: Problem) => boxes.some((name) => isAbout(name, problem));
  const argumentError = ([name, ...deeper]: FieldPath) => {
    const problem = name === undefined || deeper.length > 0 ? undefined : problems.find((each) => isAbout(name, each));
    return problem?.code === 'missing_argument' ? 'The tool needs this.' : textOf(problem);
  };
  const options = Object.fromEntries(Object.entries(fields).filter(([key]) => OPTIONS.includes(key)));
  const target = isAgentCall(node)
    ? { agent: 'Agent', skill: 'Skill' }
    : tool || !catalog
      ? {}
      : { mcp_server: 'Server', tool: 'Tool' };
  return (
    <div className="space-y-5 p-4">
      <header>
        <div className="flex items-center">
          <h2 className="mr-auto min-w-0 font-semibold wrap-anywhere">{describeCall(node)}</h2>
          <Button variant="ghost" size="icon" aria-label="Duplicate the node" onClick={onDuplicate}>
            <Copy />
          </Button>
          <Button variant="ghost" size="icon" aria-label="Close the node" className="-mr-2" onClick={() => onSelect()}>
            <X />
          </Button>
        </div>
        <p title={tool?.description} className="line-clamp-3 text-xs text-muted-foreground wrap-anywhere">
          {tool?.description}
        </p>
      </header>
      {outcome?.error && (
        <Notice tone="danger" title="It failed in the last run" className="text-xs">
          {outcome.error}
        </Notice>
      )}
      <NameField
        label="Node id"
        value={id}
        taken={['params', ...graph.nodes.map((each) => each.id)]}
        onRename={(to) => {
          change((now) => renameNode(now, id, to));
          onSelect(to);
        }}
      />
      <Needs {...{ graph, id, change }} />
      {Object.entries(target).map(([key, label]) => (
        <Field key={key} label={label} required={key !== 'skill'}>
          {(control) => (
            <Input
              {...control}
              value={wordOf(fields[key])}
              onChange={(event) => set({ [key]: event.target.value || undefined })}
            />
          )}
        </Field>
      ))}
      <SchemaForm
        label="Arguments"
        schema={tool?.inputSchema ?? ANY_ARGUMENTS}
        value={fields.params ?? undefined}
        onChange={(params) => set({ params })}
        renderText={(props) => <ReferenceInput {...props} {...{ references, scope }} />}
        isReference={(text) => text.startsWith('$')}
        errorAt={argumentError}
      />
      <p className="-mt-2 text-xs text-muted-foreground">
        Type <kbd className="rounded bg-muted px-1 font-mono">$</kbd> to use an earlier result or an input, or{' '}
        <kbd className="rounded bg-muted px-1 font-mono">{'${{'}</kbd> to work a value out.
      </p>
      {problems
        .filter((problem) => !isUnderABox(problem))
        .map((problem, index) => (
          <p key={index} className={`-mt-2 text-xs wrap-anywhere ${problem.isError ? 'text-danger' : 'text-warning'}`}>
            {textOf(problem)}
          </p>
        ))}
      <details className="group border-t pt-3">
        <summary className="flex items-center gap-1.5 font-medium">
          <ChevronRight className="size-4 text-muted-foreground group-open:rotate-90" />
          Timeout, retries and approval
          {Object.keys(options).length > 0 && <Badge tone="primary">{Object.keys(options).length} set</Badge>}
        </summary>
        <div className="pt-3">
          <SchemaForm
            label="Call options"
            schema={OPTIONS_SCHEMA}
            value={options}
            errorAt={(path) => (path.length > 0 ? errorAt(path) : undefined)}
            onChange={(next) => isJsonObject(next) && set(Object.fromEntries(OPTIONS.map((key) => [key, next[key]])))}
          />
        </div>
      </details>
      <RecoveryFields node={node} set={set} errorAt={errorAt} />
      {outcome && !outcome.error && (
        <div className="space-y-2 border-t pt-3">
          <h3 className="font-medium">Result of the last run</h3>
          <CodeBlock label="Result of the last run" value={outcome.output} />
        </div>
      )}
    </div>
  );
}

/** The edges into a node, as a form: the way to connect without a pointer. */
function Needs({ graph, id, change }: Pick<NodePanelProps, 'graph' | 'change'> & { readonly id: string }) {
  const sources = new Set(graph.edges.filter(({ target }) => target === id).map(({ source }) => source));
  const reversed = graph.edges.map((edge) => ({ ...edge, source: edge.target, target: edge.source }));
  const later = ancestorsOf({ ...graph, edges: reversed }, id);
  const others = graph.nodes.filter((node) => node.id !== id && !sources.has(node.id) && !later.has(node.id));
  return (
    <Field label="Runs after">
      {(control) => (
        <div className="flex flex-wrap items-center gap-1.5">
          {[...sources].map((source) => (
            <Button
              key={source}
              size="sm"
              aria-label={`Disconnect ${source}`}
              className="max-w-full"
              onClick={() => {
                change((now) => remove(now, [], [{ source, target: id }]));
                document.getElementById(control.id)?.focus();
              }}
            >
              <span className="truncate">{source}</span> <X />
            </Button>
          ))}
          <Select
            {...control}
            value=""
            className="min-w-28 flex-1 [&_select]:text-muted-foreground"
            onChange={({ target: { value: source } }) => change((now) => connect(now, { source, target: id }))}
          >
            <option value="">{sources.size > 0 ? 'Add…' : 'Nothing: it starts at once'}</option>
            {others.map((node) => (
              <option key={node.id} value={node.id}>
                {node.id}
              </option>
            ))}
          </Select>
        </div>
      )}
    </Field>
  );
}
