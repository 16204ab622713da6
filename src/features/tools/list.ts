import {
  attach,
  DOT,
  defineWorkflow,
  type HostedServer,
  mayCall,
  needsApproval,
  type Part,
  type Person,
  Refusal,
  shorten,
  type Tool,
  type ToolHost,
  type ToolRules,
  type Workflow,
} from '../../index.ts';
import { redactInTurns } from '../../lib/text/long-text.ts';
import { asTyped } from './arguments.ts';
import { findServer } from './find-server.ts';
import { changeLogin, LOGIN_COMMAND } from './own-login.ts';
import { localized, type Messages, messages } from './wording.ts';

/** Characters of tools in one message, shared between its servers. */
const BUDGET = 9000;
const MAX_SERVERS = 20;
const CONNECTING_WAIT_MS = 2000;

type Words = Messages['tools'];

/** A server with only those of its tools that the person may use. */
interface Listed {
  server: HostedServer;
  tools: Tool[];
  problem: string;
}

/** `/errand tools`, `/errand tools SERVER`, and the latter with `signin` or `signout`. */
export function toolList(host: ToolHost, currentRules: () => ToolRules): Workflow {
  return defineWorkflow<{ text: string }>({
    name: 'tools',
    version: 1,
    command: 'tools',
    title: localized((t) => t.tools.listTitle),
    risk: 'read',
    start: 'read',
    label: localized((t) => t.step.read),
    async run(task, { text }) {
      const t = messages(task.language).tools;
      const rules = currentRules();
      const [, named, verb] = LOGIN_COMMAND.exec(asTyped(text)) ?? [];
      if (named && verb) return changeLogin(task, host, findServer(host, named, t).name, verb);
      const name = asTyped(text);
      const asked = name ? [findServer(host, name, t)] : host.servers();
      await Promise.all(asked.map((server) => server.settle(CONNECTING_WAIT_MS)));
      const personal = host.personal(name);
      if (personal && mayUse(task.person, personal)) await task.signIn(personal.name);
      const servers = asked.flatMap((server) => listedFor(host, task.person, server, t));
      if (name && servers.length === 0) throw new Refusal(t.noneAllowed(name));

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
        const whole = servers.map((server) => inFull(server, rules, t)).join('\n\n');
        attach(task, 'tools', 'txt', await redactInTurns(whole));
        parts.push({ kind: 'note', text: t.listAttached });
      }
      return { view: { summary: t.listTitle, parts: [...parts, { kind: 'note', text: t.hint }] } };
    },
  });
}

/** A server that is down has no tools to judge by, so it is listed, with its problem. */
function mayUse(person: Person, { tools }: HostedServer): boolean {
  return tools.size === 0 || [...tools.values()].some((tool) => mayCall(person, tool));
}

function listedFor(host: ToolHost, person: Person, server: HostedServer, t: Words): Listed[] {
  if (!mayUse(person, server)) return [];
  const tools = host.shownTo(person.id, server).filter((tool) => mayCall(person, tool));
  const personal = host.personal(server.name);
  const hint = personal && !personal.listedTo(person.id) ? t.signInToSee(server.name) : '';
  return [{ server, tools, problem: server.health().problem || hint }];
}

function headline({ server, tools }: Listed, t: Words): string {
  const count = tools.length > 0 ? [t.count(tools.length)] : [];
  return [server.name, t.state[server.health().state], ...count].join(DOT);
}

function withProblem({ problem }: Listed, tools: string): string {
  return `${problem}\n${tools}`.trim();
}

function riskOf(tool: Tool, rules: ToolRules, t: Words): string {
  const asks = needsApproval(tool, rules);
  if (tool.risk === 'read' && asks) return t.guardedRead;
  return tool.risk === 'write' && !asks ? t.waived : t.risk[tool.risk];
}

function toolsByRisk({ server, tools }: Listed, rules: ToolRules, t: Words): string[] {
  return [t.risk.read, t.guardedRead, t.waived, t.risk.write, t.risk.destructive].flatMap((risk) => {
    const group = tools.filter((tool) => riskOf(tool, rules, t) === risk);
    return group.length > 0
      ? `${risk}: ${group.map((tool) => tool.name.slice(server.name.length + 1)).join(', ')}`
      : [];
  });
}

function describedTools({ tools }: Listed, rules: ToolRules, t: Words, length: number): string[] {
  return tools.map((tool) => {
    const description = shorten(tool.description.replace(/\s+/g, ' ').trim(), length);
    return `${tool.name} (${riskOf(tool, rules, t)})${description && `: ${description}`}`;
  });
}

function inFull(server: Listed, rules: ToolRules, t: Words): string {
  return `${headline(server, t)}\n${withProblem(server, describedTools(server, rules, t, 1000).join('\n'))}`;
}
