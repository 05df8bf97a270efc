/** The sections with a fixed shape, in the order of the Markdown. The free-form ones come before `settings`. */
export const SECTION_KEYS = [
  'overview',
  'tool_guide',
  'best_practices',
  'warnings',
  'jobs',
  'examples',
  'anti_patterns',
  'settings',
] as const;

/** People and models name a section by its key or by its heading. */
export function sectionKey(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}
