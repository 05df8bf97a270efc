import { isJsonList, isJsonObject, type Json, jsonEquals, ownField } from '@belay/workflow-model';
import { CST, type Document, isCollection, isMap, isNode, isScalar, isSeq, Lexer, parseDocument, visit } from 'yaml';
import { align } from './align.ts';

/** Changes only the values that differ. With `unshared`, each alias first becomes a copy of what it names. */
export function patchYaml(text: string, before: Json, after: Json, unshared: boolean): string {
  const document: Document = parseDocument(text, { intAsBigInt: true });
  if (unshared) unshare(document);

  function patch(node: unknown, old: Json | undefined, value: Json): unknown {
    if (jsonEquals(old, value)) return node;
    if (isMap(node) && isJsonObject(old) && isJsonObject(value)) {
      // A key that comes through `<<` cannot be deleted here.
      const gone = Object.keys(old).filter((key) => !Object.hasOwn(value, key));
      if (gone.every((key) => node.delete(key))) {
        if (node.items.length === 0) node.flow = false;
        for (const [key, part] of Object.entries(value)) {
          const was = ownField(old, key);
          if (!jsonEquals(was, part)) node.set(key, patch(node.get(key, true), was, part));
        }
        return node;
      }
    }
    if (isSeq(node) && isJsonList(old) && isJsonList(value)) {
      const { fates, added } = align(old, value);
      if (node.items.length === 0) node.flow = false;
      const kept = fates.flatMap((fate, at) => (fate === undefined ? [] : [patch(node.items[at], old[at], fate)]));
      node.items = [...kept, ...added.map((item) => patch(undefined, undefined, item))];
      return node;
    }
    const made = document.createNode(value, { aliasDuplicateObjects: false });
    if (isCollection(made)) made.flow = made.items.length <= 2 && JSON.stringify(value).length < 60;
    if (isNode(node)) Object.assign(made, { comment: node.comment, commentBefore: node.commentBefore });
    return made;
  }

  const root = patch(document.contents, before, after);
  if (isNode(root)) document.contents = root;
  const written = document.toString({ lineWidth: 0, indentSeq: !/^- /m.test(text) });
  return text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written;
}

export function yamlComments(text: string): string[] {
  const tokens = [...new Lexer().lex(text)];
  return tokens.filter((token, index) => tokens[index - 1] !== CST.SCALAR && CST.tokenType(token) === 'comment');
}

function unshare(document: Document): void {
  visit(document, {
    Alias(_, alias) {
      const copy = alias.resolve(document)?.clone();
      if (!isScalar(copy) && !isCollection(copy)) return undefined;
      return Object.assign(copy, { anchor: undefined, comment: alias.comment, commentBefore: alias.commentBefore });
    },
  });
}
