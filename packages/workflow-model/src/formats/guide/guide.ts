import type { z } from 'zod';
import type { InputDeclaration } from '../../plan/plan.ts';
import type { JsonObject } from '../../values/json.ts';
import type {
  antiPatternSchema,
  exampleStepSchema,
  jobSchema,
  practiceSchema,
  settingsSchema,
  stepSchema,
  toolGuideSchema,
} from './schema.ts';

/**
 * A guide after it has been read and normalised. Its keys are the document's, and its lists keep the document's
 * indexes.
 */
export interface Guide {
  readonly id: string;
  readonly name: string;
  readonly description?: string | undefined;
  readonly version?: string | undefined;
  readonly category?: string | undefined;
  readonly tags: readonly string[];
  readonly inputs: readonly InputDeclaration[];
  /** `prompt_sections.core`. Without it, a prompt holds every section. */
  readonly core?: readonly string[] | undefined;
  /** `auto` stands for the tools that the guide names. */
  readonly mcp_tools: 'auto' | readonly string[];
  readonly tool_guide: readonly ToolGuideEntry[];
  readonly overview?: string | undefined;
  readonly best_practices: readonly Readonly<z.output<typeof practiceSchema>>[];
  readonly warnings: readonly string[];
  readonly jobs: readonly GuideJob[];
  readonly examples: readonly GuideExample[];
  readonly anti_patterns: readonly Readonly<z.output<typeof antiPatternSchema>>[];
  /** The sections with no fixed shape, by key: `coding_guidelines`, `code_generation_rules` and unknown keys. */
  readonly extras: JsonObject;
  readonly settings: Readonly<z.output<typeof settingsSchema>>;
}

export type ToolGuideEntry = Readonly<z.output<typeof toolGuideSchema>>;

export interface GuideJob extends Readonly<Omit<z.output<typeof jobSchema>, 'needs' | 'steps'>> {
  readonly id: string;
  readonly needs: readonly string[];
  readonly steps: readonly GuideStep[];
  /** A problem that was only a warning in light validation, but that keeps this from being run. */
  readonly fault?: string | undefined;
}

export interface GuideStep extends Readonly<z.output<typeof stepSchema>> {
  /** Unique in its job. */
  readonly slug: string;
  /** The variable for its result, which is unique in the guide: the slug, or `job/slug` if another job has that too. */
  readonly variable: string;
}

export interface GuideExample {
  readonly trigger?: string | undefined;
  readonly flow: readonly Readonly<z.output<typeof exampleStepSchema>>[];
}
