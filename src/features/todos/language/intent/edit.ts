import type { Priority } from '../../../../../servers/todos/contract/todo.ts';
import { after, type Folded, fold, rawOf, shown, slice, spanOf, strip, tidy } from '../../../../lib/text/fold.ts';
import { part, pattern } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { findTiming } from '../../../../lib/time/timing.ts';
import { findNotice } from '../draft/notice.ts';
import type { Meaning, Selection, TodoChanges } from '../reading.ts';
import { findChanges, hasChanges, onlyChanges } from './changes.ts';
import type { IntentRule } from './request.ts';
import { findScope, readSelection, splitLeadingSelection } from './selection.ts';
import { MENTIONS_LIST, QUESTION } from './vocabulary.ts';

interface Edit {
  selection: Selection;
  changes: TodoChanges;
}

const TO = / (?:to|for|as|into) |^to |[改换调挪移推延设][整置迟后期]?[到成为至]|提前到/g;
const FROM_TIME = / from (?:\w+day|today|tomorrow|\d[^ ]*(?: ?[ap]m)?)$|从.{2,8}$/;
const FIELD = pattern`
  ^the (?:due date|date|time|deadline|priority) (?:of|for|on) |
  (?:'s)?(?:^| )(?:the )?(?:due date|date|time|deadline|priority)$|
  的?(?:截止)?(?:时间|日期|优先级)$`;
const MOST_SPLITS = 6;

/** "Weekly report to tomorrow": the first "to" after which there are only changes. */
function splitAtTo(folded: Folded, calendar: Calendar): Edit | null {
  for (const match of [...folded.text.matchAll(TO)].slice(0, MOST_SPLITS)) {
    const changes = onlyChanges(slice(folded, spanOf(match).end), calendar);
    if (!changes) continue;
    const name = strip(slice(folded, 0, match.index), FROM_TIME, FIELD, / (?:back|out|up|forward)$/);
    return { selection: readSelection(name, calendar), changes };
  }
  return null;
}

function splitAtNewTitle(folded: Folded, calendar: Calendar): Edit | null {
  const lead = splitLeadingSelection(folded);
  const title = lead && tidy(strip(lead.rest, /^(?:to|as) |^[为成]/));
  if (lead && title && (lead.selection.kind === 'numbers' || title.text !== lead.rest.text)) {
    return { selection: lead.selection, changes: { title: shown(title) } };
  }
  const match = /(?:^| )(?:to|as) |[改换]?[为成]/.exec(folded.text);
  if (!match) return null;
  const changes = { title: shown(tidy(slice(folded, spanOf(match).end))) };
  return { selection: readSelection(slice(folded, 0, match.index), calendar), changes };
}

/** A to-do and changes to it, with no words left over that could be either. */
function plainEdit(folded: Folded, calendar: Calendar): Edit | null {
  const lead = splitLeadingSelection(folded);
  const changes =
    lead && onlyChanges(strip(lead.rest, /^(?:'s )?to (?!do)|^的?[改换调挪移推延设][整置迟后期]?[到成为至]/), calendar);
  if (lead && changes) return { selection: lead.selection, changes };
  const { changes: found, rest } = findChanges(folded, calendar);
  if (found.title !== undefined || found.description !== undefined || (!lead && (found.until || found.goesOn)))
    return { selection: readSelection(rest, calendar), changes: found };
  return splitAtTo(folded, calendar);
}

/** After "edit", whatever is no change names the to-do or, when an id does that, is its new title. */
function looseEdit(folded: Folded, calendar: Calendar): Edit {
  const lead = splitLeadingSelection(folded);
  if (lead?.selection.kind === 'numbers') {
    const words = strip(lead.rest, /^(?:to|as) |^[改换]?[为成]/);
    const { changes, rest } = findChanges(words, calendar);
    if (rest.text && changes.goesOn) return { selection: lead.selection, changes: { title: shown(words) } };
    return { selection: lead.selection, changes: rest.text ? { ...changes, title: shown(rest) } : changes };
  }
  const { changes, rest } = findChanges(folded, calendar);
  return { selection: readSelection(rest, calendar), changes };
}

const TAG = /^(?<verb>tag|untag) /;
const CHINESE_CHANGE = part`[改换调挪移设][整置]?[到成为至]|改名|重命名|推迟|延后|延期|顺延|推到|延到|往[前后]|提前|
  [加打]上?个?标签`;
const CHINESE_EDIT = pattern`^(?:[把将]|(?=.{0,40}${CHINESE_CHANGE}))`;
const HAS_CHINESE_CHANGE = new RegExp(CHINESE_CHANGE);

function tagEdit(line: Folded, calendar: Calendar): Edit | null {
  const verb = TAG.exec(line.text)?.groups?.verb;
  const rest = after(line, TAG);
  if (!verb || !rest) return null;
  const cut = / (?:with|as) | (?=#\D)/.exec(rest.text);
  const lead =
    splitLeadingSelection(rest) ??
    (cut && { selection: readSelection(slice(rest, 0, cut.index), calendar), rest: slice(rest, spanOf(cut).end) });
  const changes = onlyChanges(fold(`${verb} ${strip(lead?.rest ?? rest, /^(?:with|as) /).raw}`), calendar);
  return changes && { selection: lead?.selection ?? { kind: 'context' }, changes };
}

function chineseEdit(line: Folded, calendar: Calendar): Edit | null {
  const rest = HAS_CHINESE_CHANGE.test(line.text) && !QUESTION.test(line.text) ? after(line, CHINESE_EDIT) : null;
  if (!rest) return null;
  // 推迟周报到明天 puts its verb first.
  const verb = /^(?:推迟|延后|延期|提前)(?=[^到至\d一两二三半].{0,40}[到至])/.exec(rest.text);
  const ordered = verb ? fold(rawOf(rest, verb[0].length).replace(/[到至]/, '改到')) : rest;
  const plain = plainEdit(ordered, calendar);
  if (plain) return plain;
  const loose = looseEdit(ordered, calendar);
  return loose.changes.shift || loose.changes.addTags ? loose : null;
}

/** Outside `/todo`, "rename the repo to core tomorrow" is a thing to do. */
function renaming(words: Folded, calendar: Calendar, isKnown: boolean): Edit | null {
  const edit = splitAtNewTitle(words, calendar);
  const isTask = !isKnown && edit?.selection.kind === 'words' && findTiming(words, calendar).spans.length > 0;
  return isTask ? null : edit;
}

/** Outside `/todo`, so is "edit the video tomorrow". */
function editing(words: Folded, calendar: Calendar, isKnown: boolean): Edit | null {
  const plain = plainEdit(words, calendar);
  if (plain) return plain;
  const loose = looseEdit(words, calendar);
  if (!isKnown && loose.selection.kind === 'words' && !loose.changes.priority) return null;
  return hasChanges(loose.changes) || !words.text.includes(' to ') ? loose : splitAtNewTitle(words, calendar);
}

function moving(words: Folded, calendar: Calendar): Edit | null {
  // After "postpone", "until" gives a new due date and not the end of a series.
  const plain = plainEdit(fold(words.raw.replace(/\b(?:until|till?|for(?= another| \S+ more)) /i, 'to ')), calendar);
  if (plain) return plain;
  const loose = looseEdit(strip(words, /^back (?!\d|an? |by )/), calendar);
  return loose.changes.shift && !loose.changes.title ? loose : null;
}

/** "Change the report to Friday" is an edit, but not "change the title page". */
function changing(words: Folded, calendar: Calendar): Edit | null {
  const edit = plainEdit(words, calendar);
  const isTask = edit?.selection.kind === 'words' && (words.text.includes(' for ') || edit.changes.title !== undefined);
  return isTask ? null : edit;
}

/** "Make the report urgent" changes a to-do; "make dinner tomorrow" and "make slides, high priority" add one. */
function making(words: Folded, calendar: Calendar): Edit | null {
  const plain = plainEdit(words, calendar);
  if (plain && plain.selection.kind !== 'words') return plain;
  const edit = plain ?? looseEdit(words, calendar);
  const onlyRanks = edit.changes.priority && Object.keys(edit.changes).length === 1;
  return onlyRanks && !/^an? |,/.test(words.text) ? edit : null;
}

function ranking(priority: Priority): EditReader {
  return (words, calendar) => ({ selection: readSelection(words, calendar), changes: { priority } });
}

/** Reads the words after a verb. `isKnown` says that the request is surely about the list. */
type EditReader = (words: Folded, calendar: Calendar, isKnown: boolean) => Edit | null;

const VERBS: [verb: RegExp, read: EditReader][] = [
  [/^(?:rename|retitle)\b|^重命名/, renaming],
  [/^(?:edit|modify)\b:?|^(?:编辑|修改)/, editing],
  [/^(?:reschedule|postpone|defer|delay|move|push|bump|shift|bring|pull)\b/, moving],
  [/^(?:change|update|switch)\b|^(?:更改|调整)/, changing],
  [/^(?:set|make|mark|flag)\b|^设置/, making],
  [/^prioriti[sz]e\b/, ranking('high')],
  [/^de-?prioriti[sz]e\b/, ranking('low')],
];

function editIn(line: Folded, calendar: Calendar, isKnown: boolean): Edit | null {
  for (const [verb, read] of VERBS) {
    const words = after(line, verb);
    if (words) return read(words, calendar, isKnown);
  }
  return tagEdit(line, calendar) ?? chineseEdit(line, calendar);
}

export const edit: IntentRule = ({ line, calendar, list, followUp, isCommand }) => {
  const isKnown = isCommand || MENTIONS_LIST.test(line.text);
  const { scope, rest } = findScope(line);
  const found = editIn(rest, calendar, isKnown);
  if (!found) return null;
  // With no to-do in sight, "make it louder" or "set it to 4" is about something else.
  const { timing } = found.changes;
  if (
    found.selection.kind === 'context' &&
    !followUp &&
    !isKnown &&
    !(timing && saysTime(timing)) &&
    !found.changes.shift &&
    !found.changes.priority
  )
    return null;
  return { intent: 'todo.edit', ...found, scope, list };
};

const SECOND_THOUGHT =
  /^(?:how about|what about|rather|i meant|make that|it's|it is|it should be|should be|还是|应该是|不对,?是?|是) ?/;

/** In answer to a to-do, "Friday" or "high priority" is enough. */
export const editInPassing: IntentRule = ({ line, calendar, list, followUp }): Meaning | null => {
  const refersBack = followUp || findNotice(line, calendar)?.rest.text === '';
  if (!refersBack || /^#?\d+$/.test(line.text)) return null;
  const { scope, rest } = findScope(line);
  const changes = onlyChanges(strip(rest, SECOND_THOUGHT, /\?$/), calendar);
  return changes && { intent: 'todo.edit', selection: { kind: 'context' }, changes, scope, list };
};
