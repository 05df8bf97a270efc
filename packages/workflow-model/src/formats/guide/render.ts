import { quote } from '../../diagnostics/wording.ts';
import { looksLikeJson } from '../../document/parse-json.ts';
import { readDocument } from '../../document/read-document.ts';
import { toYaml } from '../../document/to-yaml.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { pickSections } from './guidance.ts';
import type { Guide } from './guide.ts';
import { code, heading, paragraphs } from './markdown/blocks.ts';
import { renderHeader, renderSections, type Section } from './markdown/sections.ts';

export const GUIDANCE_TOOL = 'get_workflow_guidance';

export interface GuidePrompt {
  readonly text: string;
  /** The tool that gives the sections that the text leaves out. Null when it leaves none out. */
  readonly guidanceTool: {
    readonly name: string;
    readonly description: string;
    readonly inputSchema: JsonObject;
  } | null;
}

/** The whole guide. */
export function renderGuideMarkdown(guide: Guide): string {
  return `${paragraphs(renderHeader(guide), ...renderSections(guide).map(({ text }) => text))}\n`;
}

/** YAML that loads back to the same guide. A guide that is YAML already keeps its comments and its layout. */
export function renderGuideYaml(guide: Guide, source: string): string {
  const written = looksLikeJson(source) ? readDocument(source).document?.value : undefined;
  if (!isJsonObject(written)) return source.replaceAll('\r\n', '\n');
  // As a number, 1.10 would come back as 1.1.
  return toYaml({ ...written, ...(guide.version !== undefined && { version: guide.version }) });
}

/** A system prompt: the sections of `prompt_sections.core`, or without it all of them. */
export function renderGuidePrompt(guide: Guide): GuidePrompt {
  const sections = renderSections(guide);
  const isCore = ({ key }: Section) => guide.core?.includes(key) ?? true;
  const others = sections.filter((section) => !isCore(section)).map(({ key }) => key);
  const core = paragraphs(renderHeader(guide), ...sections.filter(isCore).map(({ text }) => text));
  if (others.length === 0) return { text: `${core}\n`, guidanceTool: null };
  const pointer = `Call ${code(GUIDANCE_TOOL)} for any of these sections when you need it: ${others.join(', ')}.`;
  return {
    text: `${paragraphs(core, heading(2, 'More Guidance'), pointer)}\n`,
    guidanceTool: {
      name: GUIDANCE_TOOL,
      description: `Gives more sections of the guide ${quote(guide.name)}.`,
      inputSchema: {
        type: 'object',
        properties: {
          section_names: { type: 'array', items: { type: 'string' }, description: `Any of ${others.join(', ')}.` },
        },
        required: ['section_names'],
      },
    },
  };
}

/**
 * The answer of the `get_workflow_guidance` tool for its `section_names`. It is an error only if none of them was
 * found.
 */
export function renderGuidance(guide: Guide, sectionNames: Json | undefined): { text: string; isError: boolean } {
  return pickSections(sectionTexts(guide), sectionNames);
}

export function sectionTexts(guide: Guide): JsonObject {
  return Object.fromEntries(renderSections(guide).map(({ key, text }) => [key, text]));
}
