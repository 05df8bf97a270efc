import type { Run } from '@belay/client';
import { isJsonObject, type Json } from '@belay/workflow-model';
import { CodeBlock } from '../ui/code.tsx';
import { Section } from '../ui/facts.tsx';
import { Notice } from '../ui/states.tsx';
import type { GatewayCall } from './gateway-call.ts';
import { isFinal, type LiveStep } from './run-history.ts';

interface CallViewProps {
  readonly run: Run;
  readonly call: GatewayCall;
  readonly step: LiveStep | undefined;
}

/** What was sent and what came back. It stands in for the graph, which would be a single node. */
export function CallView({ run: { input, output, status, error }, call: { noun }, step }: CallViewProps) {
  const isTask = noun === 'task';
  const sent = isTask ? listAt(input, 'parts') : [];
  const artifacts = isTask ? listAt(output, 'artifacts').flatMap((artifact) => listAt(artifact, 'parts')) : [];
  const answer = artifacts.length > 0 || !isTask ? artifacts : listAt(fieldOf(output, 'message'), 'parts');
  // An approver may edit the arguments.
  const isChanged = step !== undefined && step.input !== null && JSON.stringify(step.input) !== JSON.stringify(input);
  return (
    <div className="h-full space-y-5 overflow-auto p-5">
      <Values title={isTask ? 'Message' : 'Arguments'} values={sent.length > 0 ? sent.map(contentOf) : [input]} />
      {isChanged && <Values title="What was sent" values={[step.input]} />}
      {step?.policy && (
        <p className="text-muted-foreground wrap-anywhere">
          {step.policy.verdict === 'denied' ? 'Denied' : 'Approval required'} by policy: {step.policy.rules.join(', ')}
        </p>
      )}
      {status === 'completed' ? (
        <Values title={isTask ? 'Answer' : 'Result'} values={answer.length > 0 ? answer.map(contentOf) : [output]} />
      ) : error ? (
        <Notice tone="danger" title={error.outcome === 'unknown' ? 'Failed, and may have had its effect' : 'Failed'}>
          <p className="line-clamp-12 whitespace-pre-wrap">{error.message}</p>
        </Notice>
      ) : (
        <p className="text-muted-foreground">
          {isFinal(status) ? `The ${noun} was cancelled, so it has no result.` : 'There is no result yet.'}
        </p>
      )}
    </div>
  );
}

function Values({ title, values }: { readonly title: string; readonly values: readonly Json[] }) {
  return (
    <Section title={title}>
      {values.map((value, place) => (
        <CodeBlock key={place} label={values.length > 1 ? `${title}, part ${place + 1}` : title} value={value} />
      ))}
    </Section>
  );
}

const fieldOf = (value: Json, name: string): Json => (isJsonObject(value) ? (value[name] ?? null) : null);

function listAt(value: Json, name: string): readonly Json[] {
  const list = fieldOf(value, name);
  return typeof list === 'object' && list !== null && !isJsonObject(list) ? list : [];
}

/** The text or data of an A2A part. A file is described, without its bytes. */
function contentOf(part: Json): Json {
  if (!isJsonObject(part)) return part;
  const { text, data, filename, mediaType, url } = part;
  if (text !== undefined) return text;
  if (data !== undefined) return data;
  return ['A file', ...[filename, mediaType, url].filter((detail) => typeof detail === 'string')].join(' · ');
}
