// Finds the operations of an OpenAPI document, and names them.
import { parseRoute, type RestTransport, type Route, routeKey, type ToolSettings, VERBS } from '@belay/runtime';
import { didYouMean, type JsonObject, type LeftOutTool, quote } from '@belay/workflow-model';
import { hasLimit } from '../guarded-routes.ts';
import type { Operation } from '../operation.ts';
import { type ApiDocument, objectOf, readApiDocument, Unsupported } from './api-document.ts';
import { readOperation } from './read-operation.ts';
import { Schemas } from './schemas.ts';

/** `sameAs` is the first operation that makes the same request, if that is another. */
type Examine = (() => Operation | LeftOutTool) & { readonly sameAs?: string; readonly route?: Route };

/** By name, a function that works the operation out on its first call. Throws if the document cannot be used at all. */
export async function readMethods(
  transport: RestTransport & { readonly openapi: string },
  settings: ReadonlyMap<string, ToolSettings>,
  projectDir: string,
): Promise<Map<string, Examine>> {
  const document = await readApiDocument(transport.openapi, projectDir);
  const schemas = { request: new Schemas(document, 'request'), response: new Schemas(document, 'response') };
  const context = { document, schemas, transport };
  const methods = new Map<string, Examine>();
  const routes = new Map<string, string>();
  const firsts = new Map<string, string>();
  const declared = new Map(
    [...settings].flatMap(([name, { request }]) => (request ? [[name, routeKey(request)] as const] : [])),
  );
  const leftOut = (name: string, place: string, reason: string): LeftOutTool => ({
    name,
    message: `${transport.service}: ${name === place ? place : `${name} (${place})`} is left out, since ${reason}.`,
  });
  const leaveOut = (place: string, reason: string) => methods.set(place, () => leftOut(place, place, reason));

  for (const [path, written] of Object.entries(objectOf(document.root.paths))) {
    const item = path.startsWith('x-') ? {} : pathItemOf(document, written);
    if (typeof item === 'string') {
      leaveOut(path, item);
      continue;
    }
    for (const verb of [...VERBS, 'TRACE'].filter((known) => item[known.toLowerCase()] !== undefined)) {
      const place = `${verb} ${path}`;
      const operation = objectOf(item[verb.toLowerCase()]);
      const { operationId: id } = operation;
      const name = typeof id === 'string' || typeof id === 'number' ? String(id) : '';
      // Some documents put a fragment after a path, to list it more than once.
      const route = parseRoute(place.replace(/#.*/s, ''));
      if (name === '') {
        if (typeof route === 'string' || ![...declared.values()].includes(routeKey(route)))
          leaveOut(place, 'it has no operationId. Give it one, or declare it under "methods" with a "request"');
      } else if (methods.has(name)) {
        leaveOut(place, `an earlier operation has its operationId, ${quote(name)}`);
      } else if (typeof route === 'string') {
        methods.set(name, () => leftOut(name, place, `its request ${route}`));
      } else {
        routes.set(name, routeKey(route));
        let found: ReturnType<Examine> | undefined;
        const read = () => {
          try {
            return readOperation({ name, route, item, operation, settings: settings.get(name) ?? {} }, context);
          } catch (error) {
            return leftOut(
              name,
              place,
              error instanceof Unsupported ? error.message : 'its description cannot be read',
            );
          }
        };
        const request = `${routeKey(route)}?${route.query}`;
        const sameAs = firsts.get(request);
        if (sameAs === undefined) firsts.set(request, name);
        methods.set(
          name,
          Object.assign(() => (found ??= read()), { route }, sameAs === undefined ? {} : { sameAs }),
        );
      }
    }
  }
  checkSettings(transport.service, settings, [...methods.keys()], new Map([...routes, ...declared]));
  return methods;
}

/** Gives the reason if it cannot be read. */
function pathItemOf(document: ApiDocument, written: JsonObject[string]): JsonObject | string {
  try {
    return document.follow(written);
  } catch (error) {
    if (error instanceof Unsupported) return error.message;
    throw error;
  }
}

/** These mistakes would let a call through without its approval or its limit, so they stop the whole service. */
function checkSettings(
  service: string,
  settings: ReadonlyMap<string, ToolSettings>,
  operations: readonly string[],
  routes: ReadonlyMap<string, string>,
): void {
  for (const [name, { request, requiresApproval, approvals, repeatable, reconcile }] of settings) {
    const at = `services.${service}.methods.${name} in belay.yaml`;
    if (!request && !operations.includes(name)) {
      const hint = didYouMean(name, operations) ?? 'Correct its name, or give it a "request".';
      throw new Error(`${at} is not an operation of its OpenAPI document. ${hint}`);
    }
    const isUngatedTwin = ([other, route]: [string, string]) =>
      route === routes.get(name) && !settings.get(other)?.requiresApproval;
    const [twin] = (requiresApproval && [...routes].find(isUngatedTwin)) || [];
    if (twin !== undefined)
      throw new Error(
        `${at} requires an approval, but ${quote(twin)} makes the same request without one. Give it requires_approval too.`,
      );
    const asked = (method: string) => (settings.get(method)?.approvals ?? []).map((rule) => JSON.stringify(rule));
    const isLaxerTwin = ([other, route]: [string, string]) =>
      route === routes.get(name) && asked(name).some((rule) => !asked(other).includes(rule));
    const [laxer] = (approvals && [...routes].find(isLaxerTwin)) || [];
    if (laxer !== undefined)
      throw new Error(`${at} makes the same request as ${quote(laxer)}. Give both the same requires_approval.`);
    const isUnlimitedTwin = ([other, route]: [string, string]) =>
      route === routes.get(name) && !hasLimit(settings.get(other));
    const [unlimited] = (hasLimit(settings.get(name)) && [...routes].find(isUnlimitedTwin)) || [];
    if (unlimited !== undefined)
      throw new Error(`${at} has a limit, but ${quote(unlimited)} makes the same request without one. Limit it too.`);
    const lacking = (has: (twin: ToolSettings | undefined) => unknown) =>
      [...routes].find(([other, route]) => route === routes.get(name) && !has(settings.get(other)))?.[0];
    const repeated = repeatable === false ? lacking((other) => other?.repeatable === false) : undefined;
    const unreconciled = reconcile && lacking((other) => other?.reconcile);
    const [key, bare] = repeated === undefined ? ['reconcile', unreconciled] : ['repeatable: false', repeated];
    if (bare !== undefined)
      throw new Error(`${at} has "${key}", but ${quote(bare)} makes the same request without it. Add it there too.`);
  }
}
