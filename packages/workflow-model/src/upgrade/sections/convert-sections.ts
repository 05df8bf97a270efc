import { type Document, isMap, isNode, isScalar, isSeq, type Pair, visit, YAMLMap } from 'yaml';
import { groupBy } from '../../values/group-by.ts';
import { keyOf, ownPair, type Syntax } from '../syntax.ts';
import { convertWorkflow, type Recipes } from './convert-jobs.ts';
import { convertExample, convertPractice, convertTools } from './convert-prose.ts';
import { type ConversionLog, mappingOf, type Note, OldPart, passComments } from './old-part.ts';

interface Content extends Recipes {
  readonly overview: string[];
  readonly tool_guide: unknown[];
  readonly best_practices: unknown[];
  readonly warnings: unknown[];
}

/** Rebuilds a guide whose content is under `sections`. Undefined if the text cannot be taken apart. */
export function convertSections(syntax: Syntax): { source: string; notes: readonly Note[] } | undefined {
  const { tree } = syntax;
  const root = tree.contents;
  if (tree.errors.length > 0 || !isMap(root)) return undefined;
  const comments = commentsOf(tree);
  writeOutAliases(syntax);
  const log: ConversionLog = { notes: [], leftovers: [] };
  const top = new OldPart(root, [], log);
  const place = top.keys.indexOf('sections');
  const oldKey = top.pair('sections')?.key;
  const sections = top.take('sections');
  const jobs = new Map(top.get('jobs').keys.flatMap((id) => pairsById(top.get('jobs'), id)));
  const content: Content = { overview: [], tool_guide: [], best_practices: [], warnings: [], jobs, examples: [] };
  for (const section of sections.items) convertSection(section, content);

  const added = mappingOf(merge(top, content)).items.filter((pair) => {
    const own = top.pair(keyOf(pair));
    if (own) own.value = pair.value;
    else if (isNode(pair.key)) pair.key.spaceBefore = true;
    return !own;
  });
  root.items.splice(place, 0, ...added);
  passComments(added[0]?.key, oldKey, sections.node);

  const kept = new Set([...commentsOf(tree), ...log.leftovers.flatMap((text) => text.split(/#|\n/))]);
  const heading = log.leftovers.length > 0 ? ['Not carried over from the old layout:'] : [];
  const loose = comments.filter((comment) => !kept.has(comment)).map((comment) => comment.trim());
  const ending = [...loose, ...heading, ...log.leftovers].flatMap((text) => text.split('\n'));
  return { source: write(syntax, ending).replace(/\r\n?|\n/g, syntax.newline), notes: log.notes };
}

function pairsById(jobs: OldPart, id: string): [string, Pair][] {
  const pair = jobs.pair(id);
  return pair ? [[id, pair]] : [];
}

function convertSection(section: OldPart, content: Content): void {
  const title = section.takeText('title');
  const text = section.takeText('content')?.trim();
  const practices = section.take('best_practices').items.map(convertPractice);
  const prose = [text, ...practices.filter((practice) => typeof practice === 'string')].filter(Boolean);
  if (prose.length > 0) {
    const isOverview = title === undefined || title.trim().toLowerCase() === 'overview';
    content.overview.push([...(isOverview ? [] : [`### ${title}`]), ...prose].join('\n\n'));
  }
  if (text) section.get('content').changed('Moved to "overview".');
  content.best_practices.push(...practices.filter((practice) => typeof practice !== 'string'));
  content.tool_guide.push(...convertTools(section.take('tools')));
  const warnings = section.take('warnings');
  content.warnings.push(...warnings.items.map(({ node }) => node));
  if (warnings.items.length > 0) warnings.changed('Moved to "warnings".');
  const workflows = section.take('workflows');
  passComments(workflows.items[0]?.node, section.node, workflows.node);
  for (const workflow of workflows.items) convertWorkflow(workflow, content);
  section.keepOnly();
}

/** What the sections held, joined to what the guide already has under the same keys. */
function merge(top: OldPart, content: Content): Record<string, unknown> {
  const joined = (key: string, more: readonly unknown[]) =>
    more.length > 0 ? [...top.get(key).items.map(({ node }) => node), ...more] : undefined;
  const jobs = Object.assign(new YAMLMap(), { items: [...content.jobs.values()] });
  const tools = new Set<string>();
  visit(mappingOf({ jobs, tools: content.tool_guide }), {
    Pair(_, pair) {
      if (keyOf(pair) === 'tool' && isScalar(pair.value)) tools.add(String(pair.value.value));
    },
  });
  const examples = [...top.get('examples').items.map((old) => convertExample(old, [...tools])), ...content.examples];
  const overview = [top.get('overview').text?.trim(), ...content.overview].filter(Boolean).join('\n\n');
  return {
    overview: content.overview.length > 0 ? `${overview}\n` : undefined,
    tool_guide: joined('tool_guide', content.tool_guide),
    best_practices: joined('best_practices', content.best_practices),
    warnings: joined('warnings', content.warnings),
    jobs: jobs.items.length > 0 ? jobs : undefined,
    examples: examples.length > 0 ? examples : undefined,
  };
}

/**
 * Replaces each alias with its value, because the conversion reorders parts and an alias may not come before its
 * anchor. The reader has already limited how far aliases expand.
 */
function writeOutAliases(syntax: Syntax): void {
  visit(syntax.tree, {
    Alias(_, alias) {
      const copy = syntax.resolve(alias)?.clone();
      return isNode(copy) ? Object.assign(copy, { anchor: undefined }) : undefined;
    },
  });
  const flatten = (map: YAMLMap): Pair[] => {
    const merged = ownPair(map, '<<')?.value;
    const sources = (isSeq(merged) ? merged.items : [merged]).filter(isMap);
    const pairs = [...map.items.filter((pair) => keyOf(pair) !== '<<'), ...sources.flatMap(flatten)];
    return [...groupBy(pairs, keyOf).values()].flatMap((alike) => alike.slice(0, 1));
  };
  visit(syntax.tree, {
    Map(_, map) {
      map.items = flatten(map);
    },
  });
}

function commentsOf(tree: Document): string[] {
  const comments: (string | null | undefined)[] = [];
  visit(tree, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) });
  return comments.flatMap((comment) => (comment ? comment.split(/\r?\n/) : []));
}

function write({ tree, isJson, jsonComments, text }: Syntax, ending: readonly string[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2;
  const body = isJson
    ? `${[...jsonComments, JSON.stringify(tree.toJS(), null, indent)].join('\n')}\n`
    : tree.toString({ lineWidth: 0, flowCollectionPadding: false });
  const comment = ending.map((line) => `${`${isJson ? '//' : '#'} ${line}`.trimEnd()}\n`).join('');
  return comment ? `${body}\n${comment}` : body;
}
