import { isChannel } from '../config/access.ts';
import { FinalError, Refusal } from '../errors.ts';
import type { ApprovalRule, Deciders } from '../types/ask.ts';
import type { Origin } from '../types/request.ts';
import type { Reader } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';

/** Whom an approval goes to. With nothing set, to the requester. */
export interface Addressed {
  deciders?: string[];
  named?: Deciders;
}

/** Throws a `Refusal` if there are too few people to ask. `what` names the thing to approve, and `isNew` is for its first ask. */
export async function addressApproval(
  { person, language, peopleIn, origin }: Reader & { origin: Origin | null },
  rule: ApprovalRule,
  what: string,
  isNew: boolean,
): Promise<Addressed> {
  const { count = 1, secondPerson } = rule;
  if (!rule.by && !secondPerson && count <= 1) return {};
  const by = rule.by ?? [person.id, ...(person.rights?.secondPeople ?? [])];
  const except = secondPerson ? [person.id, ...(origin?.takenFrom ?? [])] : undefined;
  const find = async (): Promise<string[]> => (await peopleIn(by)).filter((id) => !except?.includes(id));
  // Whoever mends a group presses Retry at once. If Slack will not list it now, its last answer says whom to ask.
  if (isNew || (await find()).length < count) await peopleIn(by, { fresh: true });
  const deciders = await find();
  if (deciders.length >= count || by.some(isChannel)) return { deciders, named: { by, except, count } };
  const t = messages(language).ask;
  const groups = by.filter((name) => !/^[UW]/.test(name));
  if (count === 1 && groups.length === 0) throw new Refusal(t.noSecondPerson(what));
  // A group may be listed in a moment, and a rota be set up, so Retry is offered.
  throw new (groups.length > 0 ? FinalError : Refusal)(t.tooFewApprovers(what, count, deciders.length, groups));
}
