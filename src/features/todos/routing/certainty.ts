import type { ListSubject, Utterance } from '../../../index.ts';
import { hasBullet } from '../language/draft/lines.ts';
import type { Meaning, TodoDraft } from '../language/reading.ts';

// What the rules keep for themselves when a model is set: explicit to-do wording, and a chore with a plain future deadline.

const TODO_WORDS =
  /\b(?:to-?dos?|remind(?:ers?)?|tasks?|(?:my|the|our|team|channel'?s?) list|remember to|forget|note to self|action item:)|待办|待辦|提醒|任务|清单|备忘|记一下|记得|别忘/i;
const TODO_VERBS =
  /\b(?:done|snooze|overdue|due|priority|postpone|reschedule|(?:check|tick|cross)(?:ed)? off)\b|完成|做完|搞定|推迟|到期|逾期|优先级/i;
/** A channel, a link or a file's name: something to read. */
const POINTS_AT = /<(?:#|https?:)|\w\.(?:md|txt|json|ya?ml|csv|log|pdf|docx|html|[jt]sx?|py)\b/i;
/** Work on words, which is Errand's to do now whatever time it names. */
const FOR_ERRAND =
  /^(?:summari[sz]e|translate|explain|compare|list|analy[sz]e|rewrite|shorten|turn|extract|tell me|总结|翻译|解释|对比|分析|列出)/i;
/** "Make to-dos from this thread" names where they are to be found. */
const FROM_TEXT =
  /^(?:from|out of|based on|for (?:each|every|all)|(?:each|every|all) of|these|those|them)\b|^(?:根据|从)/i;
const SHORT_QUESTION_WORDS = 9;

export function isPlainlyAboutTodos(
  meaning: Meaning,
  { text, files }: Pick<Utterance, 'text' | 'files'>,
  subject: ListSubject | null,
): boolean {
  const [line = ''] = text.slice(0, 2000).split('\n', 1);
  if (meaning.intent === 'todo.add') {
    const { drafts, recipient, list, aboutThis } = meaning;
    const [first] = drafts;
    if (recipient.kind !== 'self' || list || aboutThis || !first) return true;
    if (FROM_TEXT.test(first.title)) return false;
    // Where the words are part of the title, they did not ask for this to-do.
    if (TODO_WORDS.test(line) && !TODO_WORDS.test(first.title)) return true;
    if (/^(?:please )?remind me\b|^to-?do ?:|^提醒我/i.test(line) || (drafts.length > 1 && hasBullet(line)))
      return true;
    return files.length === 0 && drafts.every((draft) => isDatedChore(draft));
  }
  const isSimple =
    !POINTS_AT.test(line) &&
    !/[.?!;。？！；]\s*\S|\b(?:and|then) (?:then )?(?:tell|write|send|post|draft|summari[sz]e)\b/i.test(line);
  if (meaning.intent === 'todo.list') {
    const isShort = line.split(/\s+/).length <= SHORT_QUESTION_WORDS && !/\b(?:why|which|should|summar)/i.test(line);
    return (
      meaning.list !== null ||
      (isSimple && isShort && (TODO_WORDS.test(line) || TODO_VERBS.test(line) || !meaning.filter.words))
    );
  }
  if (!('selection' in meaning) || meaning.list) return true;
  const { selection } = meaning;
  if (selection.kind === 'context') return Boolean(subject?.numbers.length) || TODO_WORDS.test(line);
  return selection.kind !== 'words' || (isSimple && (TODO_WORDS.test(line) || TODO_VERBS.test(line)));
}

function isDatedChore({ title, timing, priority }: TodoDraft): boolean {
  const isDated =
    (timing.stated.day || timing.stated.time || timing.recurrence !== null) && timing.problem?.kind !== 'past';
  return (
    (isDated || priority !== null) &&
    !FOR_ERRAND.test(title) &&
    !/\b(?:this|that|above) (?:thread|channel|message|file)\b/i.test(title)
  );
}
