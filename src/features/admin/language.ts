import type { AuditAction } from '../../index.ts';

const PERSON = /^(?:<@([UW]\w+)(?:\|[^<>]*)?>|@?([UW][A-Z\d]{2,}))$/;
const WORD = /<[^<>]*>|[^\s<]+|</g;

const KINDS = new Map<string, AuditAction[]>([
  ['approvals', ['approved', 'rejected']],
  ['refusals', ['refused']],
  ['writes', ['writing', 'wrote']],
  ['publications', ['published', 'withdrawn', 'confirmed_figure']],
  ['admin', ['admin']],
]);

export interface AuditQuery {
  person?: string;
  actions?: AuditAction[];
  page: number;
}

/** A mention or a bare member id, since Slack does not offer a deactivated person for a mention. */
export function readPerson(text: string): string | null {
  const [, mentioned, bare] = PERSON.exec(text.trim()) ?? [];
  return mentioned ?? bare ?? null;
}

/** What follows `/errand audit`. Null if a word of it means nothing. */
export function readAuditQuery(text: string): AuditQuery | null {
  const query: AuditQuery = { page: 1 };
  for (const [word] of text.matchAll(WORD)) {
    const person = readPerson(word);
    const actions = KINDS.get(word.toLowerCase());
    if (person) query.person = person;
    else if (actions) query.actions = [...new Set([...(query.actions ?? []), ...actions])];
    else if (/^[1-9]\d{0,4}$/.test(word)) query.page = Number(word);
    else return null;
  }
  return query;
}
