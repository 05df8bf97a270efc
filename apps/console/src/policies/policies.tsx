import { BelayError, messageOf, readDocument } from '@belay/workflow-model';
import { useMutation, useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { useSession } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { Field, Input, Textarea } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';

const VERDICTS = { allowed: 'Allowed', approval: 'Needs an approval', denied: 'Denied' };

/** Four columns would break names and expressions in mid-word, so each cell gets a line, with its label. */
const STACKED_ON_A_PHONE = [
  'max-sm:[&_thead]:sr-only max-sm:[&_tr]:block max-sm:[&_tr]:py-2 max-sm:[&_tr:first-child]:border-t-0!',
  'max-sm:[&_td]:flex max-sm:[&_td]:items-baseline max-sm:[&_td]:py-0.5!',
  'max-sm:**:data-label:before:w-14 max-sm:**:data-label:before:shrink-0 max-sm:**:data-label:before:font-sans',
  'max-sm:**:data-label:before:text-muted-foreground max-sm:**:data-label:before:content-[attr(data-label)]',
].join(' ');

export default function Policies() {
  const { client } = useSession();
  const listed = useQuery({ queryKey: ['policies'], queryFn: () => client.policies.list() });
  return (
    <Page title="Policies" description="The rules in belay.yaml that deny calls, or hold them for an approval.">
      <Loaded query={listed} what="the policies">
        {({ policies, warnings }) =>
          policies.length === 0 ? (
            <Empty icon={ShieldCheck} title="There are no policies">
              Add them under policies in belay.yaml.
            </Empty>
          ) : (
            <div className="space-y-4">
              {warnings.map((warning) => (
                <Notice key={warning} tone="warning">
                  {warning}
                </Notice>
              ))}
              <Table label="Policies" columns={['Name', 'Tools', 'When', 'Then']} className={STACKED_ON_A_PHONE}>
                {policies.map(({ name, tools, when, deny, approval }) => (
                  <tr key={name} className="wrap-anywhere">
                    <td className="font-medium">{name}</td>
                    <td data-label="Tools" className="font-mono">
                      {tools.join(', ')}
                    </td>
                    <td data-label="When" className="font-mono">
                      {when ?? 'always'}
                    </td>
                    <td data-label="Then">
                      {approval
                        ? `Approval by ${approval.count} of ${approval.approvers?.join(', ') ?? 'any approvers'}${approval.exclude_requester ? ', not the requester' : ''}`
                        : `Deny: ${deny}`}
                    </td>
                  </tr>
                ))}
              </Table>
              <TryCall />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function TryCall() {
  const { client } = useSession();
  const [tool, setTool] = useState('');
  const [text, setText] = useState('{}');
  const [caller, setCaller] = useState('');
  const check = useMutation({
    mutationFn: async () => {
      const { document, errors } = readDocument(text.trim() || '{}');
      if (!document) throw new BelayError('invalid_request', `The arguments cannot be read. ${errors[0]?.message}`);
      return client.policies.check({ tool: tool.trim(), arguments: document.value, as: caller.trim() || undefined });
    },
  });
  return (
    <Form aria-label="Try a call" className="max-w-xl space-y-4" onSubmit={() => check.mutate()}>
      <h2 className="font-semibold">Try a call</h2>
      <Field label="Tool" hint="server.tool, Service.method, a2a:NAME or workflow:ID. Nothing is called.">
        {(control) => <Input {...control} value={tool} onChange={({ target }) => setTool(target.value)} />}
      </Field>
      <Field label="Arguments">
        {(control) => (
          <Textarea {...control} className="font-mono" value={text} onChange={({ target }) => setText(target.value)} />
        )}
      </Field>
      <Field label="Caller" hint="The name of a key. If it is empty, you are the caller.">
        {(control) => <Input {...control} value={caller} onChange={({ target }) => setCaller(target.value)} />}
      </Field>
      <Button type="submit" variant="primary" disabled={tool.trim() === '' || check.isPending}>
        Check
      </Button>
      {check.error && <Notice tone="danger">{messageOf(check.error)}</Notice>}
      {check.data && (
        <div role="status" className="space-y-1">
          <p>
            <strong>{VERDICTS[check.data.verdict]}.</strong> {check.data.message}
          </p>
          {check.data.warnings.map((warning) => (
            <p key={warning} className="text-muted-foreground">
              {warning}
            </p>
          ))}
        </div>
      )}
    </Form>
  );
}
