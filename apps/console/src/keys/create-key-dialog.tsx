import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { type Scope, useSession } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { Section } from '../ui/facts.tsx';
import { Field, Input } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNotice } from '../ui/states.tsx';

const SCOPES: readonly [Scope, string][] = [
  ['read', 'See runs, workflows and work items. The console needs it.'],
  ['run', 'Start, cancel and retry runs, and answer questions.'],
  ['approve', 'Approve or reject, and settle unknown outcomes.'],
  ['write', 'Save and delete workflows.'],
  ['events', 'Send events to runs.'],
  ['metrics', 'Read /metrics, for Prometheus.'],
  ['admin', 'All of these, manage keys and read the audit log.'],
];

export function CreateKeyDialog({ onCreated, onClose }: Readonly<Record<'onCreated' | 'onClose', () => void>>) {
  const { client, me } = useSession();
  const [texts, setTexts] = useState({ name: '', roles: '', namespace: me.namespace });
  const [scopes, setScopes] = useState<Scope[]>(['read']);
  const roles = texts.roles.split(',').flatMap((role) => role.trim() || []);
  const create = useMutation({
    mutationFn: () => client.keys.create({ ...texts, roles, scopes }),
    onSuccess: onCreated,
    gcTime: 0,
  });
  const bind = (name: keyof typeof texts) => ({
    value: texts[name],
    onChange: (event: { target: HTMLInputElement }) => setTexts({ ...texts, [name]: event.target.value }),
  });
  if (create.data) {
    const { key = '', name } = create.data;
    return (
      <Dialog
        key="created"
        title={`The key for ${name}`}
        description="Copy it now. Belay keeps only a hash, and cannot show it again."
        onClose={onClose}
      >
        <div className="space-y-4">
          <Section title="Key">
            <CodeBlock label="The new key" value={key} />
          </Section>
          <Section title="A link that signs in with it">
            <CodeBlock label="The sign-in link" value={`${location.origin}/console#key=${key}`} />
          </Section>
        </div>
        <DialogActions>
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </DialogActions>
      </Dialog>
    );
  }
  return (
    <Dialog title="New key" onClose={onClose}>
      <Form className="space-y-4" onSubmit={() => create.mutate()}>
        <Field label="Name" required hint="Shown wherever the key acts.">
          {(control) => <Input {...control} {...bind('name')} required />}
        </Field>
        <fieldset className="space-y-2">
          <legend className="font-medium">Scopes</legend>
          {SCOPES.map(([scope, meaning]) => (
            <label key={scope} className="flex gap-2.5">
              <input
                type="checkbox"
                className="mt-0.5 size-4 shrink-0"
                checked={scopes.includes(scope)}
                onChange={({ target }) =>
                  setScopes(target.checked ? [...scopes, scope] : scopes.filter((held) => held !== scope))
                }
              />
              <span className="w-15 shrink-0">{scope}</span>
              <span className="text-[13px]/5 text-muted-foreground">{meaning}</span>
            </label>
          ))}
        </fieldset>
        <Field label="Roles" hint="Separate them with commas. A step's approvers may name them.">
          {(control) => <Input {...control} {...bind('roles')} />}
        </Field>
        {me.namespace === 'default' && (
          <Field label="Namespace">{(control) => <Input {...control} {...bind('namespace')} required />}</Field>
        )}
        <ErrorNotice error={create.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={scopes.length === 0} busy={create.isPending}>
            Create the key
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
