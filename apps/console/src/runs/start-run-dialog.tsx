import { BelayError, compileWorkflow, inputSchemaOf, type Json, type Plan } from '@belay/workflow-model';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useNavigate } from 'react-router';
import { workflowsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { SchemaForm } from '../schema-form/schema-form.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { Field, Select } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNotice, Loaded, Notice } from '../ui/states.tsx';

type Choice = { readonly workflow_id: string } | { readonly source: string };

interface StartRunProps {
  /** A registered workflow at its current revision, or a text that is not saved. Without it, the dialog asks which. */
  readonly workflow?: Choice | undefined;
  readonly onClose: () => void;
  /** Takes the place of going to the run's page. */
  readonly onStarted?: ((runId: string) => void) | undefined;
}

/** Asks for a run's input, starts it, and goes to its page. */
export function StartRunDialog({ workflow, ...closing }: StartRunProps) {
  return (
    <Dialog title="Start a run" onClose={closing.onClose}>
      {!workflow ? (
        <Chooser {...closing} />
      ) : 'source' in workflow ? (
        <RunForm workflow={workflow} source={workflow.source} {...closing} />
      ) : (
        <Registered id={workflow.workflow_id} {...closing} />
      )}
    </Dialog>
  );
}

type Closing = Pick<StartRunProps, 'onClose' | 'onStarted'>;

function Chooser(closing: Closing) {
  const workflows = useQuery(workflowsQuery(useSession().client));
  const [chosen, setChosen] = useState<string>();
  const id = chosen ?? workflows.data?.[0]?.id;
  const create = (
    <LinkButton size="sm" to="/workflows" className="-my-1 text-foreground">
      Create one
    </LinkButton>
  );
  return (
    <Loaded query={workflows} what="the workflows">
      {(all) =>
        id === undefined ? (
          <Notice tone="info" action={create}>
            There is no workflow to run yet.
          </Notice>
        ) : (
          <div className="space-y-4">
            <Field label="Workflow">
              {(control) => (
                <Select {...control} value={id} onChange={(event) => setChosen(event.target.value)}>
                  {all.map((each) => (
                    <option key={each.id} value={each.id}>
                      {each.name}
                    </option>
                  ))}
                </Select>
              )}
            </Field>
            <Registered key={id} id={id} {...closing} />
          </div>
        )
      }
    </Loaded>
  );
}

function Registered({ id, ...closing }: Closing & { readonly id: string }) {
  const { client } = useSession();
  const query = useQuery({ queryKey: ['workflow-to-run', id], queryFn: () => client.workflows.get(id), gcTime: 0 });
  return (
    <Loaded query={query} what="the workflow">
      {({ source }) => <RunForm workflow={{ workflow_id: id }} source={source} {...closing} />}
    </Loaded>
  );
}

function RunForm({
  workflow,
  source,
  onClose,
  onStarted,
}: Closing & { readonly workflow: Choice; readonly source: string }) {
  const { client } = useSession();
  const navigate = useNavigate();
  const { plan, errors } = useMemo(() => {
    const compiled = compileWorkflow(source, { isSaved: true });
    // Only the server knows which version saved it, and so whether its `${{` is text.
    const older = compiled.plan ? compiled : compileWorkflow(source, { isSaved: true, predatesExpressions: true });
    return older.plan ? older : compiled;
  }, [source]);
  const [input, setInput] = useState<Json | undefined>({});
  const [jobId, setJobId] = useState<string>();
  const job = plan?.jobs?.find(({ id }) => id === jobId) ?? plan?.jobs?.find(({ fault }) => fault === undefined);
  const launch = useMutation({
    mutationFn: () => client.runs.launch({ ...workflow, input, job: job?.id }),
    onSuccess: ({ id, duplicate }) => {
      if (duplicate) return navigate(`/runs/${id}?duplicate=true`);
      return onStarted ? onStarted(id) : navigate(`/runs/${id}`);
    },
  });
  if (!plan)
    return (
      <ErrorNotice
        error={new BelayError('invalid_workflow', 'Mend the workflow before you run it.', { diagnostics: errors })}
      />
    );
  return (
    <Form className="space-y-4" onSubmit={() => launch.mutate()}>
      <div className="rounded-lg bg-muted px-3 py-2.5 wrap-anywhere">
        <p className="font-medium">{plan.name}</p>
        {plan.description && <p className="line-clamp-4 text-[13px] text-muted-foreground">{plan.description}</p>}
      </div>
      {plan.jobs && (
        <Field label="Job" hint={job?.description}>
          {(control) => (
            <Select {...control} value={job?.id} onChange={(event) => setJobId(event.target.value)}>
              {plan.jobs?.map(({ id, name, fault }) => (
                <option key={id} value={id} disabled={fault !== undefined}>
                  {name ?? id}
                </option>
              ))}
            </Select>
          )}
        </Field>
      )}
      <SchemaForm label="Input" schema={formSchemaOf(plan)} value={input} onChange={setInput} />
      <ErrorNotice error={launch.error} />
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" busy={launch.isPending || launch.isSuccess}>
          <Play /> Start run
        </Button>
      </DialogActions>
    </Form>
  );
}

/** A guide declares no inputs, and takes any. Its job is asked for apart from them. */
function formSchemaOf(plan: Plan): Json {
  return plan.jobs ? { type: 'object', description: "Values for the job's variables, by name." } : inputSchemaOf(plan);
}
