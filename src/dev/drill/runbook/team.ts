import { setTimeout as sleep } from 'node:timers/promises';
import type { ApprovalRule } from '../../../core/types/ask.ts';
import { SetupError } from '../../../lib/errors.ts';
import { type Sandbox, visibleText } from '../../sandbox/index.ts';

export const ADMIN = 'U0ADMIN';
const ROTA = 'rota:';
const POLL_MS = 100;

/** Whose approvals let a call be made. */
export interface Quorum {
  /** Besides the requester. */
  people: string[];
  requesterCounts: boolean;
  count: number;
}

/** Made-up members for the user groups and rotas that rules name, as many as the rules need. */
export class Team {
  /** By a member's id, a user group's id or `rota:NAME`. */
  readonly #members = new Map<string, string[]>();
  /** They have the role of approver, which is asked when a rule names nobody. */
  readonly approvers: string[] = [];
  #hired = 0;

  get everyone(): string[] {
    return [...new Set([...this.approvers, ...[...this.#members.values()].flat()])];
  }

  /** Adds whoever the rule needs. `what` names the thing to approve. */
  staff({ by, count = 1, secondPerson = false }: ApprovalRule, what: string): Quorum {
    if (!by) {
      const others = secondPerson ? count : count - 1;
      // The lists are shared, since a later rule may lengthen them.
      return { people: others > 0 ? this.#fill(this.approvers, others) : [], requesterCounts: !secondPerson, count };
    }
    for (const name of by) {
      const members = this.#members.get(name) ?? (/^[UW]/.test(name) ? [name] : []);
      this.#members.set(name, this.#fill(members, name.startsWith('S') ? count : 1));
    }
    const people = (): string[] => [...new Set(by.flatMap((name) => this.#members.get(name) ?? []))];
    if (people().length < count) {
      throw new SetupError(`${what} needs ${count} approvals, and ${by.join(', ')} can give only ${people().length}.`);
    }
    return {
      get people() {
        return people();
      },
      requesterCounts: false,
      count,
    };
  }

  #fill(members: string[], size: number): string[] {
    while (members.length < size) members.push(`U0APPROVER${++this.#hired}`);
    return members;
  }

  /** Puts them into the sandbox. An admin sets each rota up as a real one would. */
  async join(slack: Sandbox, patienceMs: number, signal: AbortSignal): Promise<void> {
    for (const id of [ADMIN, ...this.everyone]) slack.addPerson({ id, name: id.toLowerCase(), tz: 'UTC' });
    const channel = slack.dmChannel(ADMIN);
    const shown = (): string => slack.messages({ channel, fromBot: true }).map(visibleText).join('\n');
    for (const [name, members] of this.#members) {
      if (name.startsWith('S')) slack.setGroup(name, members);
      if (!name.startsWith(ROTA)) continue;
      const text = `rota ${name.slice(ROTA.length)} @${members[0]?.toLowerCase()} weekly`;
      await slack.command({ user: ADMIN, channel, command: '/errand', text });
      const onCall = new RegExp(`@${members[0]}\\b`, 'i');
      for (const since = Date.now(); !onCall.test(shown()); await sleep(POLL_MS, undefined, { signal })) {
        if (Date.now() - since > patienceMs) throw new SetupError(`The drill could not set up ${name}. ${shown()}`);
      }
    }
  }
}

/** The rule with names that the drill can fill. An extension's group, such as `team:db`, becomes a user group. */
export function withKnownGroups<Rule extends ApprovalRule>(rule: Rule): Rule {
  return rule.by ? { ...rule, by: knownGroups(rule.by) } : rule;
}

export function knownGroups(names: string[]): string[] {
  return names.map((name) => {
    if (name.startsWith(ROTA)) return name.toLowerCase();
    return name.includes(':') ? `S${Buffer.from(name).toString('hex').toUpperCase()}` : name;
  });
}
