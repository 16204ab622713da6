import { fingerprint } from '../../lib/ids.ts';
import type { Config } from '../config/config-file.ts';
import type { Ask } from '../types/ask.ts';
import { approversOf } from '../types/ask.ts';
import type { Person } from '../types/person.ts';
import type { CallOptions } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import { addressApproval } from './deciders.ts';
import type { ToolHost } from './host.ts';
import { approvalQuestion, staleQuestion } from './questions.ts';
import { approvalRuleFor, needsApproval, ruleFor } from './rules.ts';
import type { CallScope, Ledger } from './scope.ts';
import type { PreparedCall } from './send.ts';

export type ApprovalConfig = Pick<Config, 'tools'>;

export type SentAsk = Pick<Ask, 'kind' | 'key' | 'call'>;

const NAMED_BY_WORKFLOW = 'named-approval';

/** Returns once the write may be made, with who approved it: nobody, if it is waived. */
export async function authorise(
  scope: CallScope,
  ledger: Ledger,
  prepared: PreparedCall,
  config: ApprovalConfig,
): Promise<string[]> {
  const { tool, key, args, options } = prepared;
  const t = messages(scope.hookContext.language);
  const call = { tool: tool.name, args };
  const approvedBy = ledger.plannedBy(call, key);
  const steered = options.agent !== undefined && ledger.hasReadOutside();
  if (steered || options.secondPerson || needsApproval(tool, config.tools, args)) {
    const configured = approvalRuleFor(call, config.tools);
    const rule = {
      ...configured,
      by: configured?.by ?? namedBy(options),
      secondPerson: configured?.secondPerson || Boolean(options.secondPerson),
    };
    // The key holds the final arguments, so an approval covers these and no others.
    const askKey = `${!configured?.by && namedBy(options) ? NAMED_BY_WORKFLOW : 'approval'}:${key}:${fingerprint(args)}`;
    const isNew = approvedBy.length === 0 && !ledger.hasAsked(askKey);
    const { deciders, named } = await addressApproval(scope.hookContext, rule, tool.name, isNew).catch(
      (error: unknown) => {
        scope.trace({ kind: 'request', name: 'second-person', outcome: 'refuse', detail: { subject: tool.name } });
        throw error;
      },
    );
    // Where the tool has no rule of its own, whoever decided the plan stands for the requester.
    const suffice = (people: string[]): boolean =>
      people.filter((id) => deciders?.includes(id) ?? true).length >= (rule.count ?? 1);
    const { expiryMinutes } = ruleFor(tool.name, config.tools);
    // A yes from someone who has lost the right before the write is made does not count, and it is asked again.
    for (let round = 0, people = approvedBy; !suffice(people); round++) {
      const answer = ledger.answerTo({
        key: round === 0 ? askKey : `${askKey}:${round}`,
        kind: 'approval',
        call,
        question: { ...approvalQuestion(t, call, options.approval), deciders: named },
        deciders,
        expiryMs: expiryMinutes && expiryMinutes * 60_000,
      });
      people = approversOf(answer);
      if (suffice(people)) approvedBy.push(...people.filter((id) => !approvedBy.includes(id)));
    }
  }
  if (ledger.stale && !tool.internal) {
    const question = staleQuestion(t, options.label ?? tool.name);
    ledger.answerTo({ key: `stale:${key}`, kind: 'stale', call, question });
  }
  return approvedBy;
}

/** Whether someone to whom an ask was sent may still decide it, where the config names no approvers for its tool. */
export function mayStillDecide({ id, rights }: Person, { kind, key, call }: SentAsk, host: ToolHost): boolean {
  if (kind !== 'approval' || !call || Array.isArray(call)) return true;
  if (!key.startsWith(NAMED_BY_WORKFLOW)) return rights?.role === 'approver' || rights?.role === 'admin';
  // Only a workflow's own code knows whom it names, so that is checked when its step runs again.
  return host.known(call.tool)?.secondPeople?.includes(id) ?? true;
}

function namedBy({ secondPerson }: CallOptions): string[] | undefined {
  return Array.isArray(secondPerson) && secondPerson.length > 0 ? secondPerson : undefined;
}
