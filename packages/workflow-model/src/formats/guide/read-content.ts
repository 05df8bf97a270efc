import { z } from 'zod';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { listNames, quote } from '../../diagnostics/wording.ts';
import { checkShape } from '../../shape/check-shape.ts';
import { later } from '../../shape/fields.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { slugOf } from '../identifiers.ts';
import { compileInputs } from '../inputs.ts';
import { SECTION_KEYS, sectionKey } from './guidance.ts';
import type { Guide } from './guide.ts';
import { isEmpty, type PartReader, withSafeguards } from './part-reader.ts';
import { readJobs } from './read-jobs.ts';
import {
  antiPatternSchema,
  contentSchema,
  exampleSchema,
  exampleStepSchema,
  identitySchema,
  practiceSchema,
  promptSectionsSchema,
  settingsSchema,
  toolGuideSchema,
} from './schema.ts';

const KNOWN_KEYS = [...Object.keys(identitySchema.shape), ...Object.keys(contentSchema.shape)];
const FREE_FORM = ['coding_guidelines', 'code_generation_rules'];

const identityOutline = identitySchema
  .omit({ triggers: true, labels: true, idempotency_key: true, concurrency: true, budget: true })
  .strip();
const proseSchema = contentSchema.pick({ description: true, version: true, category: true, overview: true }).strip();
const toolGuideOutline = toolGuideSchema.extend({ preconditions: later, examples: later });
const exampleOutline = exampleSchema.extend({ flow: later });
const promptSectionsOutline = promptSectionsSchema.extend({ core: later });

/** Reads a guide's parts. Null for a guide in the old layout, which keeps them under `sections`. */
export function readContent(parts: PartReader): Guide | null {
  const { checking } = parts;
  const top = isJsonObject(checking.document.value) ? checking.document.value : {};
  if (isJsonList(top.sections)) {
    checking.report.error(checking.document.locate(['sections'], 'key'), {
      code: 'old_layout',
      message: 'This guide is in the old layout, with its content under "sections".',
      hint: 'Convert it with "belay upgrade FILE --write".',
    });
    return null;
  }
  const identity = checkShape(checking, identityOutline, top);
  const unknown = Object.keys(top).filter((key) => !KNOWN_KEYS.includes(key));
  // A steps workflow whose `steps` key is misspelt is taken for a guide. Listing that key lets the message suggest it.
  const keys = 'jobs' in top || 'steps' in top ? KNOWN_KEYS : [...KNOWN_KEYS, 'steps'];
  checkShape(checking, z.strictObject(Object.fromEntries(keys.map((key) => [key, later]))), top);
  const extraKeys = [...FREE_FORM, ...unknown].filter((key) => !isEmpty(top[key]));
  const name = identity?.name ?? '';
  const settings = parts.mapping(top.settings, ['settings'], '"settings"');
  return {
    id: identity?.id ?? slugOf(name),
    name,
    ...parts.read(proseSchema, top, []),
    tags: parts.texts(top.tags, ['tags']),
    inputs: compileInputs(checking, identity?.inputs),
    core: readCore(parts, top.prompt_sections, extraKeys),
    mcp_tools: readToolList(parts, top.mcp_tools),
    warnings: parts.texts(top.warnings, ['warnings']),
    jobs: readJobs(parts, top.jobs),
    ...readEntries(parts, top),
    extras: Object.fromEntries(extraKeys.map((key) => [key, top[key] ?? null])),
    settings: withSafeguards(parts.read(settingsSchema, settings, ['settings']) ?? {}, settings),
  };
}

function readEntries(
  parts: PartReader,
  top: JsonObject,
): Pick<Guide, 'tool_guide' | 'best_practices' | 'anti_patterns' | 'examples'> {
  return {
    tool_guide: parts.entries(top.tool_guide, ['tool_guide'], (written, at) => {
      parts.require(toolGuideSchema, written, at);
      return {
        ...withSafeguards(parts.read(toolGuideOutline, written, at) ?? {}, written),
        preconditions: parts.texts(written.preconditions, [...at, 'preconditions']),
        examples: parts.texts(written.examples, [...at, 'examples']),
      };
    }),
    best_practices: parts.entries(top.best_practices, ['best_practices'], (written, at) => {
      parts.require(practiceSchema, written, at);
      return parts.read(practiceSchema, written, at) ?? {};
    }),
    anti_patterns: parts.entries(top.anti_patterns, ['anti_patterns'], (written, at) => {
      parts.require(antiPatternSchema, written, at);
      return parts.read(antiPatternSchema, written, at) ?? {};
    }),
    examples: parts.entries(top.examples, ['examples'], (written, at) => {
      parts.require(exampleSchema, written, at);
      const flow = parts.entries(written.flow, [...at, 'flow'], (step, path) => {
        parts.requireToolOrAction(step, path);
        return parts.read(exampleStepSchema, step, path) ?? {};
      });
      return { trigger: parts.read(exampleOutline, written, at)?.trigger, flow };
    }),
  };
}

function readToolList(parts: PartReader, value: Json | undefined): Guide['mcp_tools'] {
  if (value === undefined || value === null) return 'auto';
  if (typeof value === 'string' && /^(auto|all|)$/i.test(value.trim())) return 'auto';
  if (isJsonList(value) || (typeof value === 'string' && !/^(true|yes|on|false|no|off)$/i.test(value.trim()))) {
    return [...new Set(parts.texts(value, ['mcp_tools']).map((name) => name.trim()))];
  }
  if (typeof value !== 'object' && typeof value !== 'number') {
    return parts.read(z.boolean(), value, ['mcp_tools']) ? 'auto' : [];
  }
  const message = '"mcp_tools" must be true, false, "auto", "all" or a list of tools.';
  parts.fault(['mcp_tools'], { code: 'bad_value', message });
  return [];
}

function readCore(parts: PartReader, value: Json | undefined, extraKeys: readonly string[]): string[] | undefined {
  if (isEmpty(value)) return undefined;
  parts.read(promptSectionsOutline, value, ['prompt_sections']);
  if (!isJsonObject(value) || (value.core ?? null) === null) return undefined;
  const at = ['prompt_sections', 'core'];
  const known = [...new Set([...SECTION_KEYS, ...FREE_FORM, ...extraKeys])].map(sectionKey);
  return parts.texts(value.core, at).map((name, index) => {
    if (!known.includes(sectionKey(name))) {
      parts.fault([...at, index], {
        code: 'bad_value',
        message: `There is no section ${quote(name)}.`,
        hint: didYouMean(name, known) ?? `The sections are ${listNames(known)}.`,
      });
    }
    return sectionKey(name);
  });
}
