import { placeholdersIn, type Route, type ToolDescription, type ToolSettings, takesBody } from '@belay/runtime';
import type { JsonObject } from '@belay/workflow-model';

/** One method of an HTTP service: how it is listed as a tool, and where its arguments go in a request. */
export interface Operation {
  readonly tool: ToolDescription;
  readonly route: Route;
  readonly parameters: readonly Parameter[];
  /** Where the arguments go that are not parameters. `nowhere` refuses them. */
  readonly others: 'query' | 'body' | 'nowhere';
  readonly body?: Body | undefined;
  /** Parameters that the service's settings fix, and that no argument may give. */
  readonly fixed?: readonly string[];
  readonly accept?: string | undefined;
  readonly response?: ToolSettings['response'];
  /** It has no `request` and no document. Its reply is JSON or text if it can be, whatever type it declares. */
  readonly isPlainPost?: boolean;
}

/** How a list or an object is written, in the terms of OpenAPI. `json` is for a parameter whose content is JSON. */
export interface Style {
  readonly style: 'simple' | 'label' | 'matrix' | 'form' | 'spaceDelimited' | 'pipeDelimited' | 'deepObject' | 'json';
  readonly explode: boolean;
}

export interface Parameter extends Style {
  readonly name: string;
  /** Differs from `name` only if two parameters share that. */
  readonly argument: string;
  readonly in: 'path' | 'query' | 'header' | 'cookie';
  readonly isRequired: boolean;
  /** Whether its schema allows a list or an object. */
  readonly mayBeNested: boolean;
}

export interface Body {
  readonly encoding: 'json' | 'form' | 'text';
  readonly mediaType: string;
  readonly isRequired: boolean;
  /** The argument that is the whole body, if that is not an object. */
  readonly argument?: string | undefined;
  /** Fields that share a name with a parameter, and so have another as arguments. */
  readonly renamed?: readonly { readonly field: string; readonly argument: string; readonly isRequired: boolean }[];
  /** For a form, by field. */
  readonly styles?: ReadonlyMap<string, Style>;
}

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** A method that belay.yaml declares. Without a `request` it is `POST {url}/{method}`. */
export function declaredOperation(name: string, settings: ToolSettings = {}): Operation {
  const { request, body: encoding = 'json', response, description } = settings;
  const route = request ?? { verb: 'POST', path: `/${encodeURIComponent(name.toWellFormed())}`, query: '' };
  const names = placeholdersIn(route);
  const properties = Object.fromEntries(names.map((key) => [key, { type: ['string', 'number', 'boolean'] }]));
  const mediaType = encoding === 'form' ? FORM_TYPE : 'application/json';
  return {
    tool: {
      name,
      description: description ?? `${route.verb} ${route.path}`,
      inputSchema: { type: 'object', properties, required: names, additionalProperties: true },
      ...(response === 'full' && { outputSchema: fullResponseSchema({}) }),
      ...annotationsOf(route),
    },
    route,
    parameters: names.map(pathParameter),
    others: takesBody(route) ? 'body' : 'query',
    body: takesBody(route) ? { encoding, mediaType, isRequired: true } : undefined,
    response,
    isPlainPost: request === undefined,
  };
}

function pathParameter(name: string): Parameter {
  return { name, argument: name, in: 'path', style: 'simple', explode: false, isRequired: true, mayBeNested: false };
}

/** PUT and DELETE should be idempotent too, but too many services do not keep to that. */
export function annotationsOf({ verb }: Route): Pick<ToolDescription, 'annotations'> {
  return verb === 'GET' || verb === 'HEAD' ? { annotations: { readOnlyHint: true } } : {};
}

export function fullResponseSchema(body: JsonObject): JsonObject {
  const headers = { type: 'object', additionalProperties: { type: 'string' } };
  return {
    type: 'object',
    properties: { status: { type: 'integer' }, headers, body },
    required: ['status', 'headers', 'body'],
    additionalProperties: false,
  };
}
