import { expect, test } from 'vitest';
import { readTracing } from './read-tracing.ts';

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318' };

test.each([
  [{}],
  [{ OTEL_SERVICE_NAME: 'belay', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc', OTEL_EXPORTER_OTLP_ENDPOINT: ' ' }],
  [{ ...ON, OTEL_TRACES_EXPORTER: 'none' }],
  [{ ...ON, OTEL_SDK_DISABLED: 'TRUE' }],
])('tracing is off with %j', (env) => {
  expect(readTracing(env)).toBeNull();
});

test.each([
  [{}, { protocol: 'http/protobuf', ratio: 1, followsParent: true }],
  [{ OTEL_TRACES_SAMPLER: 'always_off' }, { ratio: 0, followsParent: false }],
  [
    { OTEL_TRACES_SAMPLER: 'parentbased_traceidratio', OTEL_TRACES_SAMPLER_ARG: '0.25' },
    { ratio: 0.25, followsParent: true },
  ],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc', OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/json' }, { protocol: 'http/json' }],
])('an endpoint with %j gives %j', (env, expected) => {
  expect(readTracing({ ...ON, ...env })).toMatchObject(expected);
});

test.each([
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector:4317'],
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc'],
  ['OTEL_TRACES_EXPORTER', 'zipkin'],
  ['OTEL_TRACES_SAMPLER', 'some'],
  ['OTEL_TRACES_SAMPLER_ARG', '10'],
  ['OTEL_BSP_SCHEDULE_DELAY', 'soon'],
])('%s=%s is refused by name', (name, value) => {
  expect(() => readTracing({ ...ON, [name]: value })).toThrow(`${name} must be`);
});
