import { readFileSync } from 'node:fs';
import type { AgentOptions } from 'node:https';
import { proxyFor } from '@belay/runtime';
import { type Environment, isHttpUrl } from '@belay/settings';
import { BelayError, messageOf } from '@belay/workflow-model';
import { z } from 'zod';

const SAMPLERS = ['always_on', 'always_off', 'traceidratio'].flatMap((name) => [name, `parentbased_${name}`]);
const RATIO_RULE = 'must be a number from 0 to 1';
const COUNT_RULE = 'must be a whole number above 0';

const endpoint = z.string().refine(isHttpUrl, 'must be an address that starts with http:// or https://');
const protocol = z.enum(['http/protobuf', 'http/json'], 'must be http/protobuf or http/json, since Belay has no gRPC');
const count = z.coerce.number(COUNT_RULE).int(COUNT_RULE).positive(COUNT_RULE);

const tracingSchema = z
  .object({
    OTEL_TRACES_EXPORTER: z.literal('otlp', 'must be otlp or none'),
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: protocol,
    OTEL_TRACES_SAMPLER: z.enum(SAMPLERS, `must be one of ${SAMPLERS.join(', ')}`),
    OTEL_TRACES_SAMPLER_ARG: z.coerce.number(RATIO_RULE).min(0, RATIO_RULE).max(1, RATIO_RULE),
    OTEL_BSP_SCHEDULE_DELAY: count,
    OTEL_BSP_MAX_QUEUE_SIZE: count,
  })
  .partial();

export interface TracingSettings {
  readonly protocol: z.infer<typeof protocol>;
  /** The share of traces to keep. With `followsParent`, the caller's sampling decision overrides it. */
  readonly ratio: number;
  readonly followsParent: boolean;
  /** Set if the collector is reached through a proxy. It takes the place of the exporter's own options. */
  readonly agent?: AgentOptions;
  readonly delayMs: number | undefined;
  readonly queueSize: number | undefined;
}

/** Null unless the standard variables ask for traces. The exporter reads its address, headers and certificates itself. */
export function readTracing(env: Environment): TracingSettings | null {
  const given = Object.fromEntries(
    Object.keys(tracingSchema.shape).map((name) => [name, env[name]?.trim() || undefined]),
  );
  const asked =
    given.OTEL_TRACES_EXPORTER ?? given.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? given.OTEL_EXPORTER_OTLP_ENDPOINT;
  if (asked === undefined || asked === 'none' || env.OTEL_SDK_DISABLED?.trim().toLowerCase() === 'true') return null;
  // If the protocol for traces is set, do not validate the general one, which may be meant for other programs.
  if (given.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL) given.OTEL_EXPORTER_OTLP_PROTOCOL = undefined;
  const { data, error } = tracingSchema.safeParse(given);
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`);
    throw new BelayError('bad_settings', `${problems.join(' ')} To run without traces, set OTEL_SDK_DISABLED=true.`);
  }
  const sampler = data.OTEL_TRACES_SAMPLER ?? 'parentbased_always_on';
  const collector =
    data.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? data.OTEL_EXPORTER_OTLP_ENDPOINT ?? 'http://localhost:4318';
  const proxy = proxyFor(new URL(collector), env);
  return {
    ...(proxy && { agent: agentThrough(proxy, env) }),
    protocol: data.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? data.OTEL_EXPORTER_OTLP_PROTOCOL ?? 'http/protobuf',
    ratio: sampler.endsWith('ratio') ? (data.OTEL_TRACES_SAMPLER_ARG ?? 1) : Number(sampler.endsWith('on')),
    followsParent: sampler.startsWith('parentbased'),
    delayMs: data.OTEL_BSP_SCHEDULE_DELAY,
    queueSize: data.OTEL_BSP_MAX_QUEUE_SIZE,
  };
}

function agentThrough({ href }: URL, env: Environment): AgentOptions & { proxyEnv: Environment } {
  const read = (name: string) => {
    const file = env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || env[`OTEL_EXPORTER_OTLP_${name}`];
    try {
      return file ? readFileSync(file) : undefined;
    } catch (error) {
      throw new BelayError('bad_settings', `OTEL_EXPORTER_OTLP_${name} cannot be read: ${messageOf(error)}`);
    }
  };
  const certificates = { ca: read('CERTIFICATE'), cert: read('CLIENT_CERTIFICATE'), key: read('CLIENT_KEY') };
  return { keepAlive: true, proxyEnv: { HTTP_PROXY: href, HTTPS_PROXY: href }, ...certificates };
}
