import type { Part } from '../../domain/view.ts';
import { defineWorkflow, type Workflow } from '../../domain/workflow.ts';
import { shorten } from '../../language/messages/format.ts';
import { type Messages, messages, worded } from '../../language/messages/index.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { HostedServer } from '../../tools/mcp/server.ts';
import type { Tool } from '../../tools/mcp/tool.ts';
import { needsApproval, type ToolRules } from '../../tools/rules.ts';
import { asTyped } from './arguments.ts';
import { findServer } from './find-server.ts';
import { attach } from './output.ts';

/** Characters of tools in one message, shared between its servers. */
const BUDGET = 9000;
const MAX_SERVERS = 20;
const CONNECTING_WAIT_MS = 2000;

type Words = Messages['tools'];

/** `/errand tools`, and `/errand tools SERVER`. */
export function toolList(host: ToolHost, currentRules: () => ToolRules): Workflow {
  return defineWorkflow<{ read: { text: string } }>({
    name: 'tools',
    version: 1,
    command: 'tools',
    title: worded((t) => t.tools.listTitle),
    risk: 'read',
    start: 'read',
    states: {
      read: {
        label: worded((t) => t.step.read),
        async run(task, { text }) {
          const t = messages(task.language).tools;
          const rules = currentRules();
          const name = asTyped(text);
          const servers = name ? [findServer(host, name, t)] : host.servers();
          await Promise.all(servers.map((server) => server.settle(CONNECTING_WAIT_MS)));

          const shown = servers.slice(0, MAX_SERVERS);
          const parts: Part[] = [{ kind: 'heading', text: t.listTitle }];
          let cut = shown.length < servers.length;
          for (const server of shown) {
            const tools = (name ? describedTools(server, rules, t, 120) : toolsByRisk(server, rules, t)).join('\n');
            const fitted = shorten(tools, Math.floor(BUDGET / shown.length));
            cut ||= fitted !== tools;
            parts.push({ kind: 'item', title: headline(server, t), detail: withProblem(server, fitted) });
          }
          if (cut) {
            attach(task, 'tools', 'txt', servers.map((server) => inFull(server, rules, t)).join('\n\n'));
            parts.push({ kind: 'note', text: t.listAttached });
          }
          return { done: { view: { summary: t.listTitle, parts: [...parts, { kind: 'note', text: t.hint }] } } };
        },
      },
    },
  });
}

function headline(server: HostedServer, t: Words): string {
  const count = server.tools.size > 0 ? [t.count(server.tools.size)] : [];
  return [server.name, t.state[server.health().state], ...count].join('  ·  ');
}

function withProblem(server: HostedServer, tools: string): string {
  return `${server.health().problem}\n${tools}`.trim();
}

function riskOf(tool: Tool, rules: ToolRules, t: Words): string {
  const asks = needsApproval(tool, rules);
  if (tool.risk === 'read' && asks) return t.guardedRead;
  return tool.risk === 'write' && !asks ? t.waived : t.risk[tool.risk];
}

function toolsByRisk({ name, tools }: HostedServer, rules: ToolRules, t: Words): string[] {
  return [t.risk.read, t.guardedRead, t.waived, t.risk.write, t.risk.destructive].flatMap((risk) => {
    const group = [...tools.values()].filter((tool) => riskOf(tool, rules, t) === risk);
    return group.length > 0 ? `${risk}: ${group.map((tool) => tool.name.slice(name.length + 1)).join(', ')}` : [];
  });
}

function describedTools({ tools }: HostedServer, rules: ToolRules, t: Words, length: number): string[] {
  return [...tools.values()].map((tool) => {
    const description = shorten(tool.description.replace(/\s+/g, ' ').trim(), length);
    return `${tool.name} (${riskOf(tool, rules, t)})${description && `: ${description}`}`;
  });
}

function inFull(server: HostedServer, rules: ToolRules, t: Words): string {
  return `${headline(server, t)}\n${withProblem(server, describedTools(server, rules, t, 1000).join('\n'))}`;
}
