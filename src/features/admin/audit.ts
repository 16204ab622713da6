import {
  type AuditEntry,
  type Button,
  type Db,
  DOT,
  defineWorkflow,
  type Part,
  type Reader,
  Refusal,
  readAudit,
  runButton,
  shorten,
  type Workflow,
  when,
} from '../../index.ts';
import { findFreeze } from './freeze-store.ts';
import { type AuditQuery, readAuditQuery } from './language.ts';
import { localized, messages } from './wording.ts';

const NAME = 'admin.audit';
const PAGE_SIZE = 20;
const MAX_SUBJECT_LENGTH = 150;

/** `/errand audit`, with a person, a kind of entry or a page. */
export function auditWorkflow(db: Db): Workflow {
  return defineWorkflow<{ text?: string; query?: AuditQuery }>({
    name: NAME,
    version: 1,
    command: 'audit',
    title: localized((t) => t.access.audit.title),
    risk: 'read',
    start: 'read',
    label: localized((t) => t.step.read),
    repeatable: true,
    async run(task, input) {
      const t = messages(task.language).access.audit;
      const { workspace } = task.person;
      const query = input.query ?? readAuditQuery(input.text ?? '');
      if (!query) throw new Refusal(t.usage);
      const offset = (query.page - 1) * PAGE_SIZE;
      const entries = await readAudit(db, workspace, query, { offset, limit: PAGE_SIZE + 1 });
      const freeze = await findFreeze(db, workspace);

      const parts: Part[] = [{ kind: 'heading', text: t.title }];
      if (freeze) {
        parts.push({ kind: 'text', text: t.frozen(`<@${freeze.person}>`, when(task, freeze.since.toISOString())) });
      }
      if (entries.length === 0) parts.push({ kind: 'text', text: t.empty });
      parts.push(...entries.slice(0, PAGE_SIZE).map((entry) => describe(task, entry)));
      const turn = (label: string, pages: number): Button =>
        runButton(label, NAME, { query: { ...query, page: query.page + pages } });
      const buttons = [
        ...(query.page > 1 ? [turn(t.newer, -1)] : []),
        ...(entries.length > PAGE_SIZE ? [turn(t.older, 1)] : []),
      ];
      if (buttons.length > 0) parts.push({ kind: 'buttons', buttons });
      return { view: { summary: t.title, parts } };
    },
  });
}

function describe(reader: Reader, { person, at, action, subject, taskId, detail }: AuditEntry): Part {
  const t = messages(reader.language).access.audit;
  const {
    outcome,
    requester,
    owner,
    by,
    url,
    title: task,
    reason,
    button,
  } = detail as Record<string, string | undefined>;
  const did = (t.outcome as Record<string, string>)[outcome ?? ''] ?? t.action[action];
  const facts = [
    when(reader, at.toISOString()),
    action === 'refused' && by && ((t.refusal as Record<string, string>)[by] ?? t.refusedBy(by)),
    requester && requester !== person && t.requester(`<@${requester}>`),
    owner && t.owner(`<@${owner}>`),
    reason && t.reason(reason),
    url,
    taskId && t.task(taskId),
  ];
  const isPress = taskId && ['refused', 'admin', 'stepped_in'].includes(action);
  const pressed = isPress && (button ?? (t.pressed as Record<string, string>)[subject]);
  const what = shorten(pressed || subject, MAX_SUBJECT_LENGTH);
  const isDecision = action === 'approved' || action === 'rejected';
  const title = `<@${person}> ${did} ${!task ? what : isDecision ? `${task} (${what})` : `${what} (${task})`}`;
  return { kind: 'item', title, detail: facts.filter(Boolean).join(DOT) };
}
