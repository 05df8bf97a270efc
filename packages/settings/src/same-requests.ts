// A service sees a request, and not the name of the method that made it. So what guards one method must also guard
// its twins: the other methods, of any service at that address, that make the same request.
import { poolOf, type Route, routeKey, type ServerSettings, type ToolSettings } from '@belay/runtime';

interface Method {
  readonly server: string;
  readonly service: string;
  readonly tool: string;
  readonly settings: ToolSettings;
  readonly pool: string;
  /** Its service has limits of its own. */
  readonly isInLimitedService: boolean;
  /** Its path starts with the service's url. */
  readonly route: Route;
}

export function shareAmongTwins(servers: ReadonlyMap<string, ServerSettings>): Map<string, ServerSettings> {
  const methods = [...servers].flatMap(([name, server]) => methodsOf(name, server));
  const byRoute = Map.groupBy(methods, ({ route }) => routeKey(route));
  const shared = new Map([...servers].map(([name, server]) => [name, { ...server, tools: new Map(server.tools) }]));
  for (const onRoute of byRoute.values()) {
    for (const method of onRoute.length > 1 ? onRoute : []) {
      const isGated = onRoute.some(({ settings }) => settings.requiresApproval);
      // Some services choose the operation by the query. Only a gate errs on the side of holding for all of them.
      const twins = onRoute.filter(({ route }) => route.query === method.route.query);
      const approvals = onRoute.flatMap(({ settings }) => settings.approvals ?? []);
      const settings = {
        ...method.settings,
        ...(isGated && { requiresApproval: true }),
        ...(approvals.length > 0 && { approvals }),
        ...sharedWith(method, twins),
      };
      shared.get(method.server)?.tools.set(method.tool, settings);
    }
  }
  return shared;
}

function methodsOf(server: string, service: ServerSettings): Method[] {
  const { transport, tools } = service;
  const limits = { pool: poolOf(service), isInLimitedService: (service.maxConcurrent ?? service.rate) !== undefined };
  if (transport.kind !== 'rest') return [];
  const url = URL.parse(transport.url);
  const base = (url ? url.origin + url.pathname : transport.url).replace(/\/+$/, '');
  return [...tools].flatMap(([tool, settings]) => {
    // The route of an OpenAPI operation is known only once its document is read, which checks its twins.
    if (!settings.request && transport.openapi !== undefined) return [];
    const route = settings.request ?? { verb: 'POST', path: `/${encodeURIComponent(tool.toWellFormed())}`, query: '' };
    return [
      { server, service: transport.service, tool, settings, ...limits, route: { ...route, path: base + route.path } },
    ];
  });
}

function sharedWith(method: Method, twins: readonly Method[]): ToolSettings {
  const [first, second] = twins;
  if (!first || !second) return {};
  const all = twins.map(({ settings }) => settings);
  const [maxConcurrent] = all.flatMap((twin) => twin.maxConcurrent ?? []).toSorted((a, b) => a - b);
  const [rate] = all.flatMap((twin) => twin.rate ?? []).toSorted((a, b) => a.calls / a.perMs - b.calls / b.perMs);
  // A call waits in the queue of the method that counts it, so it must not leave its pool or its service's own limits.
  const able = twins.filter((twin) =>
    method.isInLimitedService ? twin.server === method.server : twin.pool === method.pool,
  );
  const counter = able.find(({ isInLimitedService }) => isInLimitedService) ?? able[0] ?? method;
  const countedAs = { server: counter.server, tool: counter.tool };
  const ruled = method.settings.reconcile ? undefined : twins.find(({ settings }) => settings.reconcile);
  const rule = ruled?.settings.reconcile;
  // The probe looks for the key where that twin puts it.
  const idempotencyArgument = ruled?.settings.idempotencyArgument;
  return {
    sameAs: { server: first.server, tool: first.tool },
    ...(all.some(({ repeatable }) => repeatable === false) && { repeatable: false }),
    ...(maxConcurrent !== undefined && { maxConcurrent, countedAs }),
    ...(rate && { rate, countedAs }),
    ...(idempotencyArgument !== undefined && { idempotencyArgument }),
    ...(rule && {
      reconcile: ruled.server === method.server ? rule : { ...rule, server: rule.server ?? ruled.service },
    }),
  };
}
