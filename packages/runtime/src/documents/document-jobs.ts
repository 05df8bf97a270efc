// The work on a document that may be done on the event loop or in a thread. Each job takes and gives plain data.

import {
  type Compilation,
  type CompileOptions,
  compileWorkflow,
  type Findings,
  isJsonObject,
  type ReadOptions,
  readDocument,
  readGuide,
} from '@belay/workflow-model';
import { checkSchemas, inspectWorkflow } from '@belay/workflow-model/lock';

export interface DocumentInput extends ReadOptions {
  readonly source: string | Uint8Array;
}

export interface CompiledDocument extends Omit<Compilation, 'definition'> {
  /** The document as JSON, in which to look for secrets. Text leaves a thread at almost no cost, unlike its values. */
  readonly definitionText: string;
  /** False if the plan's id was made from the workflow's name. */
  readonly hasOwnId: boolean;
}

export const DOCUMENT_JOBS = {
  compile({ source, ...options }: DocumentInput & Pick<CompileOptions, 'strict'>): CompiledDocument {
    const { definition, ...compiled } = compileWorkflow(source, options);
    const hasOwnId = isJsonObject(definition) && (definition.id ?? '') !== '';
    return { ...compiled, definitionText: JSON.stringify(definition), hasOwnId };
  },

  checkSchemas({ source, limits, catalog = new Map(), ...options }: DocumentInput & CompileOptions): Findings {
    const { inspection } = inspectWorkflow(source, { limits });
    if (!inspection) return { errors: [], warnings: [] };
    const { errors, warnings } = checkSchemas(inspection, catalog, options);
    return { errors, warnings };
  },

  readValue: ({ source, ...options }: DocumentInput) => readDocument(source, options).document?.value ?? null,

  readGuide: ({ source, ...options }: DocumentInput) => readGuide(source, options).guide,
};
