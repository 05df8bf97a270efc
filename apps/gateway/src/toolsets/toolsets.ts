import { matchesPattern, policiesOf } from '@belay/engine';
import { PublicUrl } from '@belay/platform';
import { hasScope, type Principal, requireScope, type Toolset } from '@belay/runtime';
import { Settings, type ToolsetSettings } from '@belay/settings';
import { BelayError, didYouMean } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { type ToolsetTool, ToolsetTools } from './toolset-tools.ts';

/** The toolsets of belay.yaml, and who may use each. */
@Injectable()
export class Toolsets {
  constructor(
    private readonly settings: Settings,
    private readonly publicUrl: PublicUrl,
    private readonly tools: ToolsetTools,
  ) {}

  list(principal: Principal, wanted: { name?: string | undefined; details?: boolean | undefined }): Promise<Toolset[]> {
    const chosen = this.#visibleTo(principal).filter(({ name }) => name === (wanted.name ?? name));
    return Promise.all(
      chosen.map(async (toolset) => {
        const { name, roles = null, search, tools } = toolset;
        const url = `${this.publicUrl.get().replace(/\/$/, '')}/mcp/toolsets/${name}`;
        const details = wanted.details && { details: await this.#detailsOf(principal, toolset) };
        return { name, roles: roles && [...roles], url, search, tools: [...tools], ...details };
      }),
    );
  }

  /** Another namespace's toolset looks like one that does not exist. */
  open(principal: Principal, name: string): ToolsetSettings {
    requireScope(principal, 'run');
    const toolset = this.settings.toolsets.get(name);
    if (toolset?.namespace !== principal.namespace) {
      const names = this.#visibleTo(principal).map((other) => other.name);
      const hint = didYouMean(name, names) ?? 'See belay toolsets.';
      throw new BelayError('not_found', `There is no toolset named ${JSON.stringify(name)}. ${hint}`);
    }
    if (hasRole(principal, toolset)) return toolset;
    const message = `The toolset "${name}" needs one of the roles ${toolset.roles?.join(', ')}, and the key "${principal.name}" has: ${principal.roles.join(', ') || 'none'}.`;
    throw new BelayError('forbidden', message);
  }

  async #detailsOf(principal: Principal, toolset: ToolsetSettings): Promise<NonNullable<Toolset['details']>> {
    const { tools, down } = await this.tools.survey(principal, toolset, false);
    const shown = tools.map((tool) => ({
      ...tool.listed,
      qualified_name: tool.qualified,
      requires_approval: tool.gated,
      ...(hasScope(principal, 'admin') && { has_policy: this.#hasPolicy(tool, toolset.namespace) }),
    }));
    return { tools: shown, down };
  }

  /** An HTTP method goes by its own name alone. Its other names depend on a call's arguments, and are slow to find. */
  #hasPolicy({ target, qualified }: ToolsetTool, namespace: string): boolean {
    const policies = policiesOf(this.settings);
    if (!policies?.names.isHttp(target)) return policies?.covers({ target, arguments: {}, namespace }) ?? false;
    return this.settings.policies.some(({ tools }) => tools.some((pattern) => matchesPattern(pattern, qualified)));
  }

  #visibleTo(principal: Principal): ToolsetSettings[] {
    const own = [...this.settings.toolsets.values()].filter(({ namespace }) => namespace === principal.namespace);
    if (hasScope(principal, 'admin')) return own;
    return hasScope(principal, 'run') ? own.filter((toolset) => hasRole(principal, toolset)) : [];
  }
}

function hasRole(principal: Principal, { roles }: ToolsetSettings): boolean {
  return roles?.some((role) => principal.roles.includes(role)) ?? true;
}
