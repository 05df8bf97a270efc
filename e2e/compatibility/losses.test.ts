import { expect, test } from 'vitest';
import { LOSSES } from './losses.ts';
import { readJson, recordOf } from './read-surface.ts';
import { schemaLosses } from './schema-losses.ts';

const text = { type: 'string' };
const object = (properties, ...required) => ({ type: 'object', properties, required });
const tree = (more) => ({ $ref: '#/$defs/node', $defs: { node: object({ next: { $ref: '#/$defs/node' }, ...more }) } });

test.each([
  ['input', object({ a: text }), object({}), 'x.a is gone'],
  ['output', object({ a: text }, 'a'), object({}), 'x.a is gone'],
  ['input', object({ a: text }), object({ a: text }, 'a'), 'x.a is now required'],
  ['input', object({}), object({ a: text }, 'a'), 'x.a is now required'],
  ['output', object({ a: text }, 'a'), object({ a: text }), 'x.a may now be left out'],
  ['output', { enum: ['a', 'b'] }, { const: 'a' }, 'x lost the value "b"'],
  ['input', { items: { enum: [1, 2] } }, { items: { enum: [1] } }, 'x[] lost the value 2'],
  ['input', text, { ...text, enum: ['a'] }, 'x has a stricter enum'],
  ['input', { type: ['string', 'object'] }, text, 'x can no longer be object'],
  ['input', { type: 'number' }, { type: 'integer' }, 'x can no longer be number'],
  ['input', {}, text, 'x can no longer be anything'],
  ['output', text, { ...text, nullable: true }, 'x can now be null'],
  ['input', { maxLength: 9 }, { maxLength: 8 }, 'x has a stricter maxLength'],
  ['input', {}, { minimum: 0 }, 'x has a stricter minimum'],
  ['input', text, { ...text, pattern: '^a' }, 'x has a stricter pattern'],
  ['input', {}, { additionalProperties: false }, 'x.* can no longer be anything'],
  ['output', { oneOf: [object({ a: text }), object({ b: text })] }, object({ a: text }), 'x.b is gone'],
  ['output', { allOf: [object({ a: text }), object({ b: text })] }, object({ a: text }), 'x.b is gone'],
  ['output', tree({ a: text }), tree({}), ['x.next.a is gone', 'x.a is gone']],
  ['input', object({}), object({ a: text }), undefined],
  ['output', object({}), object({ a: text }, 'a'), undefined],
  ['input', object({ a: text }, 'a'), object({ a: text }), undefined],
  ['output', { enum: ['a'] }, { enum: ['a', 'b'] }, undefined],
  ['input', { type: 'integer', maximum: 5 }, { anyOf: [text, { type: 'number', maximum: 6 }] }, undefined],
  ['output', {}, text, undefined],
  ['output', tree({}), tree({ a: text }), undefined],
] as const)('an %s that goes from %j to %j loses: %s', (side, before, after, loss) => {
  expect(schemaLosses(before, after, 'x', { side, roots: [before, after] })).toEqual([loss ?? []].flat());
});

const query = (name, required) => ({ name, in: 'query', required, schema: text });
const keyRequest = (api) => api.paths['/keys'].post.requestBody.content['application/json'].schema;

/** Edits of the real records, with a loss that each must cause, or none. */
const stepType = ({ steps }, type: string) =>
  steps.definitions.step.anyOf.find(({ properties }) => properties.type.enum.includes(type));

const EDITS = {
  openapi: [
    ['GET /keys is gone', (api) => delete api.paths['/keys'].get],
    ['GET /runs query limit is gone', (api) => (api.paths['/runs'].get.parameters = [])],
    ['GET /runs query page is now required', (api) => api.paths['/runs'].get.parameters.push(query('page', true))],
    ['GET /runs body is now required', (api) => (api.paths['/runs'].get.requestBody = { required: true })],
    ['POST /keys body application/json.roles is now required', (api) => keyRequest(api).required.push('roles')],
    ['POST /keys body application/json is gone', (api) => (api.paths['/keys'].post.requestBody.content = {})],
    ['POST /runs reply 202 is gone', (api) => delete api.paths['/runs'].post.responses[202]],
    ['GET /runs reply 200 header Link is gone', (api) => delete api.paths['/runs'].get.responses[200].headers],
    ['GET /healthz now needs a key', (api) => (api.paths['/healthz'].get.security = [{ bearer: [] }])],
    [
      'GET /runs/{id} reply 200 application/json.error.code is gone',
      (api) => delete api.components.schemas.Failure.properties.code,
    ],
    [undefined, (api) => api.paths['/runs'].get.parameters.push(query('page', false))],
    [undefined, (api) => (api.paths['/more'] = api.paths['/keys'])],
  ],
  commands: [
    ['belay runs list is gone', (all) => delete all['belay runs list']],
    ['belay run --job is gone', (all) => delete all['belay run'].flags['--job']],
    ['belay run --job is now required', (all) => (all['belay run'].flags['--job'].required = true)],
    ['belay run --json takes its value differently', (all) => (all['belay run'].flags['--json'].value = 'required')],
    ['belay run --job now takes only some values', (all) => (all['belay run'].flags['--job'].choices = ['a'])],
    ['belay export --format lost the value "markdown"', (all) => all['belay export'].flags['--format'].choices.shift()],
    ['belay run argument 1 is gone', (all) => (all['belay run'].arguments = [])],
    ['belay init argument 1 is now required', (all) => (all['belay init'].arguments[0].required = true)],
    [
      'belay export argument 1 no longer takes several values',
      (all) => delete all['belay export'].arguments[0].variadic,
    ],
    [undefined, (all) => (all['belay run'].flags['--more'] = { value: 'none' })],
    [undefined, (all) => all['belay run'].arguments.push({ name: 'more' })],
  ],
  'mcp-tools': [
    ['cancel_case is gone', (all) => delete all.cancel_case],
    ['launch_case input.job is now required', (all) => all.launch_case.inputSchema.required.push('job')],
    ['launch_case output.caseId is gone', (all) => delete all.launch_case.outputSchema.properties.caseId],
    [undefined, (all) => (all.launch_case.inputSchema.properties.more = text)],
  ],
  problems: [
    ['item_closed is gone', (all) => delete all.item_closed],
    ['too_large is now 422', (all) => (all.too_large = 422)],
    [undefined, (all) => (all.more = 400)],
  ],
  websocket: [
    ['reply complete is gone', (all) => delete all.replies.complete],
    ['reply node_state.node_states is gone', (all) => delete all.replies.node_state.properties.node_states],
    ['reply log.log.level is gone', (all) => delete all.replies.log.$defs.LogEntry.properties.level],
    ['request.api_key is gone', (all) => delete all.request.properties.api_key],
    [undefined, (all) => (all.replies.more = all.replies.log)],
  ],
  events: [
    ['token is gone', (all) => delete all.token],
    ['step_started.target.tool is gone', (all) => delete all.step_started.$defs.StepTarget.properties.tool],
    [undefined, (all) => (all.token.properties.more = text)],
  ],
  files: [
    ['settings.limits.input_size is gone', (all) => delete all.settings.properties.limits.properties.input_size],
    ['graph.nodes[].tool is gone', (all) => delete all.graph.properties.nodes.items.anyOf[0].properties.tool],
    ['steps.steps[].duration is gone', (all) => delete stepType(all, 'sleep').properties.duration],
    ['steps.steps[].next is now required', (all) => stepType(all, 'sleep').required.push('next')],
    [undefined, (all) => (stepType(all, 'sleep').properties.more = text)],
  ],
  'a2a-skills': [
    ['upgrade is gone', (all) => delete all.upgrade],
    ['commit input.cases is now required', (all) => all.commit.inputSchema.required.push('cases')],
    ['build output.plan_hash is gone', (all) => delete all.build.outputSchema.properties.plan_hash],
    [undefined, (all) => (all.build.outputSchema.properties.more = text)],
  ],
  exports: [
    ['belay/client is gone', (all) => delete all['belay/client']],
    ['belay/client lost type Run', (all) => (all['belay/client'] = ['createClient'])],
    ['belay/client lost ApiError', (all) => (all['belay/client'] = ['type ApiError'])],
    [undefined, (all) => all['belay/client'].push('more')],
  ],
  names: [
    ['client lost workItems.handOff', (all) => (all.client = ['workItems.passOn'])],
    ['environment lost BELAY_LOG_FORMAT', (all) => (all.environment = ['BELAY_LOGFMT'])],
    [undefined, (all) => all.client.push('more')],
  ],
};

test.each(Object.entries(EDITS).flatMap(([part, edits]) => edits.map(([loss, edit]) => [part, loss, edit])))(
  'an edit of %s loses: %s',
  async (part, loss, edit) => {
    const [before, after] = [await readJson(recordOf(part)), await readJson(recordOf(part))];
    edit(after);
    expect(LOSSES[part](before, after)).toEqual(loss ? expect.arrayContaining([loss]) : []);
  },
);

test('a step type that is gone is the only type said to be lost, though others nest it', async () => {
  const [before, after] = [await readJson(recordOf('files')), await readJson(recordOf('files'))];
  const types = after.steps.definitions.step.anyOf;
  types.splice(types.indexOf(stepType(after, 'guardrail')), 1);
  expect(
    new Set(
      LOSSES.files(before, after)
        .join()
        .match(/(?<=lost the value ")\w+/g),
    ),
  ).toEqual(new Set(['guardrail']));
});
