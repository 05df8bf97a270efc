import {
  admits,
  type CallingRun,
  type Logger,
  type PreparedCall,
  type ServiceSettings,
  type Unprepared,
} from '@belay/runtime';
import type { Deadlines } from '../deadlines.ts';
import type { Intake } from '../intake.ts';
import type { ToolServers } from '../tools/tool-servers.ts';
import { unknownService } from '../tools/unknown-names.ts';
import { withSettings } from '../tools/with-settings.ts';
import { ModuleServices } from './module/module-service.ts';

interface Options {
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly resultBytes: number;
  readonly intake: Intake;
  readonly logger: Logger;
}

interface Target {
  readonly service: string;
  readonly method: string;
}

/** What `service` and `method` mean: an entry under `services`, else the MCP server of that name. */
export function createServices(
  { services, resultBytes, logger, intake }: Options,
  tools: ToolServers,
  deadlines: Deadlines,
) {
  const modules = new ModuleServices(logger, intake);

  async function prepareBound(
    settings: ServiceSettings,
    { service, method }: Target,
    caller: CallingRun,
    signal: AbortSignal,
  ) {
    const context = { name: service, resultBytes, deadlines };
    switch (settings.kind) {
      case 'mcp':
        // Never the workflow's own server of that name: the operator bound the service, and to the operator's server.
        return asToolOf(
          settings.server,
          await tools.prepareConfigured({ server: settings.server, tool: method }, caller, signal),
        );
      case 'module':
        return modules.prepare(settings.path, method, caller, signal, context);
    }
  }

  /** A service that is kept from a namespace looks like one that does not exist. */
  function refuse(name: string, caller: CallingRun): Unprepared {
    const visible = [...services].filter(([, settings]) => admits(settings, caller.namespace)).map(([known]) => known);
    const servers = tools.namesFor(caller).filter((server) => !services.has(server));
    return unknownService(name, caller.namespace, [...visible, ...servers]);
  }

  return {
    async prepare(target: Target, caller: CallingRun, signal: AbortSignal): Promise<PreparedCall | Unprepared> {
      const settings = services.get(target.service);
      if (settings === undefined && tools.namesFor(caller).includes(target.service)) {
        return asToolOf(
          target.service,
          await tools.prepare({ server: target.service, tool: target.method }, caller, signal),
        );
      }
      if (settings === undefined || !admits(settings, caller.namespace)) return refuse(target.service, caller);
      const call = await prepareBound(settings, target, caller, signal);
      return call.kind === 'prepared' ? withSettings(call, settings.methods.get(target.method)) : call;
    },
    /** Undefined unless the name is that of a module which the namespace may use. */
    listModule(name: string, namespace: string) {
      const settings = services.get(name);
      if (settings?.kind !== 'module' || !admits(settings, namespace)) return undefined;
      return modules.listTools(settings.path, namespace, { name, resultBytes, deadlines });
    },
    close(): Promise<void> {
      return modules.close();
    },
  };
}

/** Records which server's tool a service's method calls, so that the engine treats the two names as the same tool. */
function asToolOf(server: string, call: PreparedCall | Unprepared): PreparedCall | Unprepared {
  return call.kind === 'prepared' ? { ...call, policy: { ...call.policy, server } } : call;
}
