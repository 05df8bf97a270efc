import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import { tell } from '../terminal/output.ts';
import { printList } from '../terminal/table.ts';
import { defineQuery, type JsonOption } from './definition.ts';

export function addAgents(program: Command): void {
  defineQuery(program, 'agents', 'List the A2A agents that you may use, with their addresses.', 'belay agents').action(
    async ({ json }: JsonOption, command: Command) => {
      await using connection = await connect(command);
      const agents = await connection.client.agents.list();
      printList(agents, json, 'There are no agents that this key may use.', {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => kind,
        URL: ({ url }) => url,
        DESCRIPTION: ({ description }) => description,
      });
      for (const { error } of agents) if (error && !json) tell(`\n${error}`);
    },
  );
}
