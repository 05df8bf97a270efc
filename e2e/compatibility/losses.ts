import { missingFrom, schemaLosses } from './schema-losses.ts';

/** For each part of the public surface: what its record has that the build lacks, as sentences. */
export const LOSSES = {
  openapi: (before, after) =>
    compareEach(routesOf(before), routesOf(after), '', (old, current, route) =>
      routeLosses(old, current, route, [before, after]),
    ),
  commands: (before, after) => compareEach(before, after, '', commandLosses),
  problems: (before, after) =>
    compareEach(before, after, '', (old, current, code) => (old === current ? [] : [`${code} is now ${current}`])),
  websocket: (before, after) => [
    ...wholeSchemaLosses(before.request, after.request, 'request', 'input'),
    ...compareEach(before.replies, after.replies, 'reply ', (old, current, reply) =>
      wholeSchemaLosses(old, current, reply, 'output'),
    ),
  ],
  events: (before, after) =>
    compareEach(before, after, '', (old, current, type) => wholeSchemaLosses(old, current, type, 'output')),
  files: (before, after) =>
    compareEach(before, after, '', (old, current, file) => wholeSchemaLosses(old, current, file, 'input')),
  'mcp-tools': callLosses,
  'a2a-skills': callLosses,
  // A value that was exported may go on serving as a type.
  exports: (before, after) => nameLosses(before, after, (name) => [name, `type ${name}`]),
  names: nameLosses,
};

function nameLosses(before, after, servesAs = (name: string) => [name]): string[] {
  return compareEach(before, after, '', (old, current, list) =>
    missingFrom(current.flatMap(servesAs), old).map((name) => `${list} lost ${name}`),
  );
}

function wholeSchemaLosses(before, after, where: string, side: 'input' | 'output'): string[] {
  return schemaLosses(before, after, where, { side, roots: [before, after] });
}

function callLosses(before, after): string[] {
  return compareEach(before, after, '', (old, current, name) =>
    (['input', 'output'] as const).flatMap((side) =>
      wholeSchemaLosses(old[`${side}Schema`], current[`${side}Schema`], `${name} ${side}`, side),
    ),
  );
}

function compareEach(before, after, prefix: string, compare): string[] {
  return Object.entries(before ?? {}).flatMap(([name, old]) =>
    after?.[name] === undefined ? [`${prefix}${name} is gone`] : compare(old, after[name], prefix + name),
  );
}

const newlyRequired = (before, after, prefix: string) =>
  Object.keys(after)
    .filter((name) => after[name].required && !before[name]?.required)
    .map((name) => `${prefix}${name} is now required`);

const routesOf = ({ paths }) =>
  Object.fromEntries(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
    ),
  );

const parametersOf = ({ parameters = [] }) =>
  Object.fromEntries(parameters.map((one) => [`${one.in} ${one.name}`, one]));

function routeLosses(before, after, route: string, roots): string[] {
  const schemas = (side) => (old, current, where) => schemaLosses(old.schema, current.schema, where, { side, roots });
  const inputsOf = (operation) => ({ ...parametersOf(operation), body: operation.requestBody ?? {} });
  return [
    ...compareEach(parametersOf(before), parametersOf(after), `${route} `, schemas('input')),
    ...compareEach(before.requestBody?.content, after.requestBody?.content, `${route} body `, schemas('input')),
    ...newlyRequired(inputsOf(before), inputsOf(after), `${route} `),
    ...(after.security?.length && !before.security?.length ? [`${route} now needs a key`] : []),
    ...compareEach(before.responses, after.responses, `${route} reply `, (old, current, reply) => [
      ...compareEach(old.content, current.content, `${reply} `, schemas('output')),
      ...compareEach(old.headers, current.headers, `${reply} header `, schemas('output')),
    ]),
  ];
}

function commandLosses(before, after, command: string): string[] {
  const [old, current] = [before, after].map((one) => ({
    ...one.flags,
    ...Object.fromEntries(one.arguments.map((argument, index) => [`argument ${index + 1}`, argument])),
  }));
  return [
    ...compareEach(old, current, `${command} `, (was, is, where) => [
      ...(was.value === is.value || is.value === 'optional' ? [] : [`${where} takes its value differently`]),
      ...(was.variadic && !is.variadic ? [`${where} no longer takes several values`] : []),
      ...(is.choices && !was.choices ? [`${where} now takes only some values`] : []),
      ...missingFrom(is.choices ?? was.choices, was.choices).map((choice) => `${where} lost the value "${choice}"`),
    ]),
    ...newlyRequired(old, current, `${command} `),
  ];
}
