import { type AnnotationTrust, type PolicyRule, type ToolRules, type Transport } from '@belay/engine';
import type { DocumentLimits, Launch } from '@belay/workflow-model';

type RulesByName = ReadonlyMap<string, ToolRules>;

/** The part of belay.yaml that changes what a run does. The loaded settings fit it as they are. */
export interface CaseSettings {
  readonly servers: ReadonlyMap<
    string,
    {
      readonly tools: ReadonlyMap<string, ToolRules & { readonly request?: { readonly verb: string } }>;
      readonly trustAnnotations?: AnnotationTrust;
      readonly transport?: Transport;
    }
  >;
  readonly services: ReadonlyMap<string, { readonly methods: RulesByName; readonly server?: string }>;
  readonly agents: ReadonlyMap<string, ToolRules & { readonly url?: string }>;
  readonly policies?: readonly PolicyRule[];
  readonly guides: Pick<Launch, 'judge'>;
  readonly limits: {
    readonly document?: DocumentLimits;
    readonly activations: number;
    readonly resultBytes: number;
    readonly runBytes: number;
    readonly callTimeoutMs: number;
    readonly agentTurns: number;
  };
}
