import type { Assumption, Db, Feature, Match, Rule, Utterance } from '../../index.ts';
import { skimMessage } from '../todos/language/index.ts';
import { asksForChange, readInstruction, withoutLinkTokens } from './language/draft-changes.ts';
import { asksForList, isPlainlyAboutDraft, readDraftAction, readNamedDraft } from './language/drafts.ts';
import { readWeeklyRequest } from './language/weekly-report.ts';
import { draftOfThread, recentDraft } from './store/find.ts';
import { follow } from './store/instructions.ts';
import { draftId, draftName } from './subject.ts';

/** How long a message outside any thread may go on meaning the latest draft. */
const RECENT_MS = 3600_000;
/** It is read before the event's ack. */
const MAX_OVERHEARD_LENGTH = 4000;

export function draftsRule(db: Db): Rule {
  return (utterance) => (utterance.addressed ? named(utterance) : null) ?? aboutShownDraft(db, utterance);
}

/** A channel's draft is its members' to work on, and its preview invites replies. Their other talk is not stored. */
export function overhearsDraftWords(db: Db): Feature['overhears'] {
  return async ({ workspace, thread, text: said }) => {
    if (said.length > MAX_OVERHEARD_LENGTH) return false;
    const text = withoutLinkTokens(said);
    const isMeant = isPlainlyAboutDraft(text) || readInstruction(text)?.exact === true;
    return isMeant && (await draftOfThread(db, workspace, thread)) !== null;
  };
}

function named({ text, origin, person }: Utterance): Match | null {
  const isCommand = origin.via === 'command' || text.startsWith('/errand ');
  // Anyone types a command in English.
  const language = isCommand && !/\p{sc=Han}/u.test(text) ? person.language : undefined;
  const weekly = readWeeklyRequest(
    isCommand ? text.replace(/^\/errand /, '').replace(/^weekly$/i, 'weekly report') : text,
  );
  if (weekly) return { workflow: 'weekly-report', input: weekly, language };
  if (asksForList(text)) return { workflow: 'drafts', input: {}, language };
  const asked = readNamedDraft(text);
  if (asked) {
    const { action, ...input } = asked;
    return { workflow: `drafts.${action}`, input, audience: 'private', language };
  }
  return isCommand && /^(?:\/errand )?drafts /i.test(text)
    ? { workflow: 'drafts', input: { misread: true }, language }
    : null;
}

async function aboutShownDraft(db: Db, utterance: Utterance): Promise<Match | null> {
  const { person, thread, addressed, origin, now } = utterance;
  if (utterance.files.length > 0 || (!thread && !(origin.direct && origin.via === 'message'))) return null;
  const text = withoutLinkTokens(utterance.text);
  const asked = readDraftAction(text);
  const instruction = asked ? null : readInstruction(text);
  // Outside its thread, or unaddressed, "undo" or "add milk to the list" is not about a draft.
  const exportsDocument = asked?.action === 'export' && /markdown|md|word|doc|pdf/i.test(text);
  const sure =
    exportsDocument || asked?.action === 'regenerate' || (instruction?.exact && (thread || instruction.kind !== 'add'));
  const likely =
    thread &&
    (addressed ? asked || instruction || (asksForChange(text) && !hasDueTime(utterance)) : isPlainlyAboutDraft(text));
  if (!(sure || likely) || (instruction?.kind === 'add' && /\bto-?dos?\b|\bmy list\b|待办/i.test(instruction.section)))
    return null;

  // "Delete it" asks for no change to the text.
  if (!asked && utterance.readFollowUp(text)) return null;

  const { action = 'revise', ...input } = asked ?? { action: undefined, text };
  const about = (draft: number, assumes?: Assumption): Match => ({
    workflow: `drafts.${action}`,
    input: { ...input, draft },
    audience: 'origin',
    assumes,
  });
  if (thread) {
    const draft = await draftOfThread(db, person.workspace, thread);
    return draft === null ? null : about(draft, { id: draftId(draft), name: '' });
  }
  const since = new Date(now.getTime() - RECENT_MS);
  const recent = await recentDraft(db, { workspace: person.workspace, person: person.id }, since);
  if (!recent) return null;
  // An export changes nothing, so a wrong guess costs nothing.
  if (action === 'export') return about(recent.draft);
  const removes = instruction?.kind === 'remove' || (instruction?.kind === 'replace' && instruction.to === '');
  if (removes && 'missing' in follow(recent.markdown, instruction)) return null;
  const name = draftName(recent, person.language);
  return about(recent.draft, { id: draftId(recent.draft), name, ambiguous: instruction?.kind === 'replace' });
}

/** "Fix the chart tomorrow 3pm" is a to-do, wherever it is said. */
function hasDueTime({ text, now, person }: Utterance): boolean {
  const aboutText = /\b(?:mention|say|section|paragraph|sentence|summary|that)\b|章节|部分|段|句|提到|说明/i.test(text);
  return !aboutText && skimMessage(text, { now, zone: person.zone }).timing.due !== null;
}
