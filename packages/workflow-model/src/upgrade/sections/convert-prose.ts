import { isMap, isScalar, type YAMLMap } from 'yaml';
import { toolGuideSchema } from '../../formats/guide/schema.ts';
import { mappingOf, type OldPart, passComments } from './old-part.ts';

/** The old layout lists tools by category, or in one list. */
export function convertTools(tools: OldPart): unknown[] {
  const groups = isMap(tools.node)
    ? tools.keys.map((key) => [key, tools.get(key)] as const)
    : [[undefined, tools] as const];
  const entries = groups.flatMap(([category, group]) =>
    group.items.map((entry) => {
      if (isScalar(entry.node)) return mappingOf({ tool: entry.node, category });
      if (category !== undefined && !entry.keys.includes('category')) entry.set('category', category);
      if (!entry.keys.includes('when') && entry.keys.includes('description'))
        entry.set('when', entry.take('description').node);
      entry.keepOnly(Object.keys(toolGuideSchema.shape));
      passComments(entry.node, category && tools.pair(category)?.key, group.node);
      return entry.node;
    }),
  );
  if (entries.length > 0) tools.changed('Moved to "tool_guide".');
  return entries;
}

/** A best practice needs both a "do" and a "dont". Any other advice becomes a part of the overview. */
export function convertPractice(practice: OldPart): YAMLMap | string {
  const find = (...keys: string[]) => keys.find((key) => practice.get(key).text !== undefined);
  const [good, bad] = [find('do', 'good_example'), find('dont', 'bad_example')];
  const title = practice.takeText('title');
  if (title !== undefined && good !== undefined && bad !== undefined) {
    const entry = mappingOf({ title, do: practice.take(good).node, dont: practice.take(bad).node });
    passComments(entry, practice.node);
    practice.changed('Moved to "best_practices".');
    practice.keepOnly();
    return entry;
  }
  const paragraphs = practice.keys.flatMap((key) => {
    const { text, items } = practice.get(key);
    if (items.length === 0 || items.some((item) => item.text === undefined)) return [];
    practice.take(key);
    const body = text?.trim() ?? items.map((item) => `- ${item.text}`).join('\n');
    return key === 'description'
      ? body
      : `${key.charAt(0).toUpperCase()}${key.slice(1).replaceAll('_', ' ')}:\n${body}`;
  });
  practice.changed('Moved to "overview", since a best practice needs a title, a "do" and a "dont".');
  if (practice.text === undefined) practice.keepOnly();
  return [title && `#### ${title}`, practice.text, ...paragraphs].filter(Boolean).join('\n\n');
}

/** `tools` are the guide's. A conversation names them without their servers. */
export function convertExample(example: OldPart, tools: readonly string[]): unknown {
  if (!example.keys.includes('conversation')) return example.node;
  const turns = example.take('conversation').items;
  let trigger = example.takeText('user_query') ?? example.takeText('trigger');
  const flow = turns.flatMap((turn, index) => {
    const isUser = turn.takeText('role')?.toLowerCase() === 'user';
    const [says, action] = [turn.takeText('message'), turn.takeText('action')];
    turn.keepOnly();
    if (isUser && index === 0 && (trigger ??= says) === says) return [];
    const tool = tools.find((name) => name === action) ?? tools.find((name) => name.endsWith(`-${action}`));
    return mappingOf(tool ? { tool, says } : { action: action ?? (isUser ? 'user_replies' : 'present'), says });
  });
  const entry = mappingOf({ trigger: trigger ?? example.takeText('name'), flow });
  passComments(entry, example.node);
  example.changed('Its conversation became a "trigger" and a "flow".');
  example.keepOnly();
  return entry;
}
