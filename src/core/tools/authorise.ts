import { fingerprint } from '../../lib/ids.ts';
import type { Config } from '../config/config-file.ts';
import { Refusal } from '../errors.ts';
import type { Ask } from '../types/ask.ts';
import type { Person } from '../types/person.ts';
import type { CallOptions } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import type { ToolHost } from './host.ts';
import { approvalQuestion, staleQuestion } from './questions.ts';
import { needsApproval, ruleFor } from './rules.ts';
import type { CallScope, Ledger, WantedAsk } from './scope.ts';
import type { PreparedCall } from './send.ts';

export type ApprovalConfig = Pick<Config, 'tools'>;

export type SentAsk = Pick<Ask, 'kind' | 'key' | 'call'>;

const NAMED_BY_WORKFLOW = 'named-approval';

/** Returns once the write may be made, with who approved it: nobody, if it is waived. */
export function authorise(scope: CallScope, ledger: Ledger, prepared: PreparedCall, config: ApprovalConfig): string[] {
  const { tool, key, args, options } = prepared;
  const t = messages(scope.hookContext.language);
  const call = { tool: tool.name, args };
  const approvedBy: string[] = [];
  const steered = options.agent !== undefined && ledger.hasReadOutside();
  if (steered || options.secondPerson || needsApproval(tool, config.tools)) {
    const deciders = decidersOf(scope.hookContext.person, tool.name, options, config);
    if (deciders.length === 0) {
      scope.trace({ kind: 'request', name: 'second-person', outcome: 'refuse', detail: { subject: tool.name } });
      throw new Refusal(t.ask.noSecondPerson(tool.name));
    }
    const planner = ledger.plannedBy(call, key);
    if (planner) approvedBy.push(planner);
    if (!planner || !deciders.includes(planner)) {
      const { approvers, expiryMinutes } = ruleFor(tool.name, config.tools);
      const grounds = !approvers && namedBy(options) ? NAMED_BY_WORKFLOW : 'approval';
      approvedBy.push(
        approverOf(ledger, {
          // The key holds the final arguments, so an approval covers these and no others.
          key: `${grounds}:${key}:${fingerprint(args)}`,
          kind: 'approval',
          call,
          question: approvalQuestion(t, call, options.approval),
          deciders,
          expiryMs: expiryMinutes && expiryMinutes * 60_000,
        }),
      );
    }
  }
  if (ledger.stale && !tool.internal) {
    const question = staleQuestion(t, options.label ?? tool.name);
    ledger.answerTo({ key: `stale:${key}`, kind: 'stale', call, question });
  }
  return approvedBy;
}

/** Whether the config, as it is now, still lets someone with a role decide an ask that was sent to them. */
export function mayStillDecide(
  { id, rights }: Person,
  { kind, key, call }: SentAsk,
  config: ApprovalConfig,
  host: ToolHost,
): boolean {
  if (kind !== 'approval' || !call || Array.isArray(call)) return true;
  const { approvers } = ruleFor(call.tool, config.tools);
  if (approvers) return approvers.includes(id);
  if (!key.startsWith(NAMED_BY_WORKFLOW)) return rights?.role === 'approver' || rights?.role === 'admin';
  // Only a workflow's own code knows whom it names, so that is checked when its step runs again.
  return host.known(call.tool)?.secondPeople?.includes(id) ?? true;
}

/** A yes from someone who has lost the right before the write is made does not count, and it is asked again. */
function approverOf(ledger: Ledger, ask: WantedAsk & { deciders: string[] }): string {
  for (let round = 0; ; round++) {
    const { by } = ledger.answerTo(round === 0 ? ask : { ...ask, key: `${ask.key}:${round}` });
    if (ask.deciders.includes(by)) return by;
  }
}

function decidersOf(requester: Person, tool: string, options: CallOptions, config: ApprovalConfig): string[] {
  const { approvers, secondPerson } = ruleFor(tool, config.tools);
  if (!secondPerson && !options.secondPerson) return approvers ?? [requester.id];
  return (approvers ?? namedBy(options) ?? requester.rights?.secondPeople ?? []).filter((id) => id !== requester.id);
}

function namedBy({ secondPerson }: CallOptions): string[] | null {
  return Array.isArray(secondPerson) && secondPerson.length > 0 ? secondPerson : null;
}
