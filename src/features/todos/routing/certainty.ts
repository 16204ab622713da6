import type { ListSubject, Utterance } from '../../../index.ts';
import { fold } from '../../../lib/text/fold.ts';
import { findPhrases } from '../../../lib/time/chrono.ts';
import { saysTime } from '../../../lib/time/reading.ts';
import { hasBullet } from '../language/draft/lines.ts';
import { startsWithTaskVerb } from '../language/intent/task-words.ts';
import type { Meaning, TodoDraft } from '../language/reading.ts';

// With a model set, the rules keep a message only if the words that they took out of it are about to-dos: to-do wording,
// or a deadline that stands apart from the chore. A date or a priority inside what is asked for is content.

const TODO_WORDS =
  /\b(?:to-?dos?|remind(?:ers?)?|tasks?|(?:my|the|our|team|channel'?s?) list|remember to|forget|note to self|action item:)|待办|待辦|提醒|任务|清单|备忘|记一下|记得|别忘/i;
const TODO_VERBS =
  /\b(?:done|snooze|overdue|due|postpone|(?:check|tick|cross)(?:ed)? off)\b|完成|做完|搞定|推迟|到期|逾期/i;
/** A channel, a link or a file's name: something to read. */
const POINTS_AT = /<(?:#|https?:)|\w\.(?:md|txt|json|ya?ml|csv|log|pdf|docx|html|[jt]sx?|py)\b/i;
const CONVERSATION =
  /\b(?:this|that|above) (?:thread|channel|message|file|conversation)\b|这个?(?:讨论|对话|频道|文件)|上面/;
/** Work on words, which is Errand's to do now whatever time it names. */
const FOR_ERRAND =
  /^(?:summari[sz]e|translate|explain|compare|convert|calculate|count|list|show|look up|analy[sz]e|rewrite|shorten|turn|extract|tell me|总结|翻译|解释|对比|分析|列出|换算|查)/;
/** A time at the end may belong to the clause that such a word begins. */
const CLAUSE = /\b(?:who|what|which|when|where|why|how|whether|if|that|saying|says)\b|说|是否/;
const SHORT_QUESTION_WORDS = 9;

/** "Make to-dos from this thread" says where they are to be found, which is no title. */
export function namesSource(meaning: Meaning): boolean {
  if (meaning.intent !== 'todo.add') return false;
  const { text } = fold(meaning.drafts[0]?.title ?? '');
  const isSource =
    /^(?:from|out of|based on|for (?:each|every|all)|(?:each|every|all) of|these|those|them)\b|^(?:根据|从)/;
  const namesItems = /\b(?:items|tasks|to-?dos|steps|follow-?ups|everything)\b|行动项|任务|待办|事项/;
  return isSource.test(text) || (CONVERSATION.test(text) && namesItems.test(text) && !startsWithTaskVerb(text));
}

export function isPlainlyAboutTodos(
  meaning: Meaning,
  { wireText, text, files }: Pick<Utterance, 'wireText' | 'text' | 'files'>,
  subject: ListSubject | null,
): boolean {
  const [line = ''] = text.slice(0, 2000).split('\n', 1);
  if (meaning.intent === 'todo.add') {
    const { drafts, recipient, list, aboutThis } = meaning;
    const [first] = drafts;
    if (/^(?:please )?remind me\b|^to-?do ?:|^提醒我/i.test(line)) return true;
    if (namesSource(meaning)) return false;
    if (recipient.kind !== 'self' || list || aboutThis || !first || (drafts.length > 1 && hasBullet(line))) return true;
    // Where the words are part of the title, they did not ask for this to-do.
    if (TODO_WORDS.test(line) && !TODO_WORDS.test(first.title)) return true;
    const said = fold(wireText.slice(0, 2000)).text;
    const firstTimeAt = findPhrases(said)[0]?.start ?? Infinity;
    return files.length === 0 && drafts.every((draft) => hasPlainDeadline(draft, said, firstTimeAt));
  }
  const isSimple =
    !POINTS_AT.test(line) &&
    !/[.?!;。？！；]\s*\S|\b(?:and|then) (?:then )?(?:tell|write|send|post|draft|summari[sz]e)\b/i.test(line);
  const hasWording = TODO_WORDS.test(line) || TODO_VERBS.test(line);
  if (meaning.intent === 'todo.list') {
    const isShort = line.split(/\s+/).length <= SHORT_QUESTION_WORDS && !/\b(?:why|which|should|summar)/i.test(line);
    return meaning.list !== null || (isSimple && isShort && (hasWording || !meaning.filter.words));
  }
  if (!('selection' in meaning) || meaning.list) return true;
  const { selection } = meaning;
  if (selection.kind === 'context') return Boolean(subject?.numbers.length) || TODO_WORDS.test(line);
  return selection.kind !== 'words' || (isSimple && hasWording);
}

function hasPlainDeadline({ title, timing }: TodoDraft, said: string, firstTimeAt: number): boolean {
  const chore = fold(title).text;
  if (!saysTime(timing) || timing.problem?.kind === 'past') return false;
  if (FOR_ERRAND.test(chore) || CONVERSATION.test(chore)) return false;
  if (/\b(?:by|due) |[之以]前(?!的)|截止/.test(said.replace(chore, ''))) return true;
  // The chore stands in one piece, so no time was cut out of it. "Email Kim tomorrow about X" counts as such.
  const [head = ''] = chore.split(/ about |, ?/, 1);
  const at = said.indexOf(head);
  if (at < 0) return false;
  const isLed = firstTimeAt < at;
  const isObject = /^ (?:for|to|from|until) /.test(said.slice(at + head.length));
  return isLed || !(isObject || CLAUSE.test(chore) || findPhrases(chore).length > 0);
}
