import { ToolRefusal } from '../../src/lib/errors.ts';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { createMcpServer, serveTool } from '../common/mcp-server.ts';
import { RUNBOOK_TOOLS, type RunbookOutline, titleOfRun } from './contract/runbook.ts';

/** It runs nothing. It lets an agent see the runbooks, and offer one. */
export function build({ config }: ServerNeeds): BuiltServer {
  const all: RunbookOutline[] = config.runbooks.all;
  const server = createMcpServer('runbooks');
  serveTool(server, 'list', {
    ...RUNBOOK_TOOLS.list,
    idempotent: true,
    run: async () => ({
      runbooks: all.map(({ name, title, description, params }) => ({ name, title, description, params })),
    }),
  });
  serveTool(server, 'propose', {
    ...RUNBOOK_TOOLS.propose,
    idempotent: true,
    async run({ runbook: name, values: given }) {
      const runbook = all.find((one) => one.name === name);
      if (!runbook)
        throw new ToolRefusal(
          'no_such_runbook',
          `There is no runbook "${name}". There are: ${all.map((one) => one.name).join(', ')}.`,
        );
      const stray = Object.keys(given).find((param) => !Object.hasOwn(runbook.params, param));
      if (stray)
        throw new ToolRefusal(
          'bad_argument',
          `${name} has no parameter "${stray}". It has: ${Object.keys(runbook.params).join(', ')}.`,
        );
      const values = Object.fromEntries(Object.entries(given).map(([param, value]) => [param, String(value)]));
      return { runbook: name, values, title: titleOfRun(runbook, values) };
    },
  });
  return { server, internal: true };
}
