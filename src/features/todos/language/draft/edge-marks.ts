import { MAX_TITLE_LENGTH } from '../../../../../servers/todos/contract/todo.ts';
import { anyOf, HAN, part } from '../../../../lib/text/pattern.ts';
import { decodeSlackText } from '../../../../lib/text/slack-entities.ts';
import type { Meaning, TodoDraft } from '../reading.ts';

// The rules drop all punctuation at the edges of what they cut out, since most of it only joined the pieces. Whether a
// mark was part of the title shows only in the message as it was typed, so it is put back from there.

/** Marks that begin a word, as in "./run.sh", "-5" and ":wq". Chinese has no spaces, so there only a path is sure. */
const LEADING = new RegExp(part`(?<=^|[\s"“「(（：，])(?:[;:.!~-]+|(?:!{2,}|\.{2,}) )$|(?<=${HAN})(?:\.{1,2}|~)$`);
/** Marks that end the last word, or the "." of "git add .". */
const TRAILING = /^(?:[;:.!?~！？～-]+(?![a-z\d;:.!?~-])| \.{1,2}(?=$|[\s,"”]))/i;

const ABBREVIATION = new RegExp(
  part`(?:\b${anyOf('etc inc ltd co corp jr sr dr prof st ave dept approx misc et_al')}|\b[a-z]\.[a-z])$`,
  'i',
);
/** A dot that stands alone is a folder after a command, and otherwise a full stop that slipped. */
const SHELL_COMMAND = /\b(?:git|cd|ls|cp|mv|docker|grep|rsync|npm|npx|pip|ruff|eslint)\b| --?[a-z]/;
const OPENS_QUESTION = /^(?:what|which|when|where|who|whose|why|how)\b|^为什么|^怎么/i;
const ENDS_IN_WORDS = /[\p{L}>,，] ?$/u;

/** How much of the message is looked at on either side of a title. */
const REACH = 20;

interface Surroundings {
  before: string;
  after: string;
}

/** A title may have had a time taken out of its middle, so each end is found by the least of it that stands only once. */
function surroundingsOf(title: string, typed: string): Surroundings {
  const find = (end: (length: number) => string): [index: number, length: number] => {
    const isRepeated = (part: string): boolean => typed.includes(part, typed.indexOf(part) + 1);
    // By halves, since each try searches the whole message.
    let [length, most] = [1, title.length];
    while (length < most) {
      const middle = Math.floor((length + most) / 2);
      if (isRepeated(end(middle)) && typed.includes(end(middle + 1))) length = middle + 1;
      else most = middle;
    }
    return [isRepeated(end(length)) ? -1 : typed.indexOf(end(length)), length];
  };
  const [start] = find((length) => title.slice(0, length));
  const [last, length] = find((length) => title.slice(-length));
  return {
    before: start < 0 ? '' : typed.slice(Math.max(0, start - REACH), start),
    after: last < 0 ? '' : typed.slice(last + length, last + length + REACH),
  };
}

function trailingMarks(title: string, { before, after }: Surroundings, isDictated: boolean): string {
  const marks = TRAILING.exec(after)?.[0] ?? '';
  const rest = after.slice(marks.length);
  if (/["“「]$/.test(before) && /^["”」]/.test(rest)) return marks;
  if (marks === '.') return ABBREVIATION.test(title) ? marks : '';
  if (marks === ' .') return SHELL_COMMAND.test(title) ? marks : '';
  // "Drive C:" and "grade A-", but not the colon or dash that sets off a time.
  if (/^[;:-]$/.test(marks)) return marks !== ';' && /(?:^| )[A-Z]$/.test(title) ? marks : '';
  if (/[?？]/.test(marks)) return OPENS_QUESTION.test(title) ? marks : '';
  // In "Remind me to call Mum!" it is the request that is exclaimed.
  const endsRequest = !isDictated && ENDS_IN_WORDS.test(before) && /^ *(?:\n|$)/.test(rest);
  return /^[!！～]+$/.test(marks) && endsRequest ? '' : marks;
}

/** `isDictated`: the person gave these very words as the title. */
function asTyped(title: string, typed: string, isDictated: boolean): string {
  if (title === '' || title.length >= MAX_TITLE_LENGTH) return title;
  const around = surroundingsOf(title, typed);
  // A line that is bold or italic as a whole was read without its marks.
  const isMarked = /^[*_]$/.test(around.before) && around.after.split('\n')[0] === around.before;
  if (isMarked && title.length + 2 <= MAX_TITLE_LENGTH) return around.before + title + around.before;
  const whole = (LEADING.exec(around.before)?.[0] ?? '') + title + trailingMarks(title, around, isDictated);
  return whole.length <= MAX_TITLE_LENGTH ? whole : title;
}

/** `text` is the message that the draft was read from, as Slack delivered it. */
export function draftWithEdgeMarks(draft: TodoDraft, text: string): TodoDraft {
  return { ...draft, title: asTyped(draft.title, decodeSlackText(text), false) };
}

export function withEdgeMarks(meaning: Meaning, text: string): Meaning {
  if (meaning.intent === 'todo.add')
    return { ...meaning, drafts: meaning.drafts.map((draft) => draftWithEdgeMarks(draft, text)) };
  if (meaning.intent !== 'todo.edit' || !meaning.changes.title) return meaning;
  const title = asTyped(meaning.changes.title, decodeSlackText(text), true);
  return { ...meaning, changes: { ...meaning.changes, title } };
}
