import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { DateTime } from 'luxon';
import { MAX_TITLE_LENGTH } from '../../../../servers/todos/contract/todo.ts';
import {
  isNearDuplicate,
  readDraft,
  readMessage,
  readTodoCommand,
  titleKeywords,
} from '../../../../src/features/todos/language/index.ts';
import type { ReadingContext } from '../../../../src/lib/time/reading.ts';
import { isValidRule, latestOccurrence, nextOccurrence } from '../../../../src/lib/time/recurrence.ts';
import { readTiming } from '../../../../src/lib/time/time-alone.ts';
import { draftsIn, context as fixedContext } from './support.ts';

async function holds<Inputs>(property: fc.IProperty<Inputs>, numRuns = 200): Promise<void> {
  await fc.assert(property, { seed: 20260304, numRuns });
}

const zone = fc.constantFrom(
  'UTC',
  'America/New_York',
  'Europe/Berlin',
  'Asia/Kathmandu',
  'Australia/Lord_Howe',
  'America/Santiago',
);
const moment = fc.date({ min: new Date('2020-01-01'), max: new Date('2035-01-01'), noInvalidDate: true });
const contexts: fc.Arbitrary<ReadingContext> = fc.record({ now: moment, zone, followUp: fc.boolean() });

const PIECES = `
  remind me to add delete edit snooze list done move digest every other day week month monday fri jan may at on by in of the
  until starting and or tomorrow tonight noon last next 0 1 3 12 31 99 2027 9999 3pm 25:00 3/4 2026-02-30 PT utc+14 times
  hours years p1 #a <@U1> <#C1> &amp; " ( ) , - \n 每 周一 月 底 号 点 半 后 前 明天 下午 提醒我 把 改到 春节 农历 零 十 😀`.split(
  / +/,
);
const jumble = fc
  .tuple(fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }), fc.constantFrom(' ', ' ', ''))
  .map(([pieces, joint]) => pieces.join(joint));
const anyText = fc.oneof(jumble, jumble, fc.string({ unit: 'binary' }));

const plainWord = fc.constantFrom(
  'Budget',
  'draft',
  'drafts',
  'X17',
  'PR 1130',
  'v2.10',
  '<@U1>',
  'café',
  '周报',
  'invoice',
  'invocie',
  'the',
);
const plainTitle = fc.array(plainWord, { minLength: 1, maxLength: 4 }).map((words) => `file ${words.join(' ')} copy`);

test('any text gives a timing that is at one with itself', async () => {
  const check = fc.property(anyText, contexts, (text, context) => {
    const command = readTodoCommand(text, context);
    const draft = readDraft(text, context);
    expect(draft.title.length).toBeLessThanOrEqual(MAX_TITLE_LENGTH);
    for (const { due, options, recurrence, problem } of [
      readMessage(text, context).timing,
      command.timing,
      draft.timing,
      readTiming(text, context),
    ]) {
      expect(options.length === 0 || due === null).toBe(true);
      expect([due ?? [], options].flat().every((day) => DateTime.fromISO(day).isValid)).toBe(true);
      expect(recurrence === null || (isValidRule(recurrence) && due !== null && problem === null)).toBe(true);
    }
  });
  await holds(check, 1000);
});

test('a title and a written time come back as they went in', async () => {
  const format = fc.constantFrom(
    'yyyy-MM-dd HH:mm',
    "'on' MMMM d, yyyy 'at' h:mm a",
    "h:mma 'on' ccc d MMM yyyy",
    'yyyy年M月d日 HH点mm分',
  );
  const check = fc.property(plainTitle, moment, contexts, format, (title, instant, context, spelling) => {
    const time = DateTime.fromJSDate(instant, { zone: context.zone, locale: 'en-US' });
    const [draft] = draftsIn(readMessage(`remind me to ${title}, ${time.toFormat(spelling)}`, context).meaning);
    expect([draft?.title, draft?.timing.due?.slice(0, 16)]).toEqual([title, time.toFormat("yyyy-MM-dd'T'HH:mm")]);
  });
  await holds(check);
});

test('"in N minutes" is that long from now, over any change of the clocks', async () => {
  const check = fc.property(fc.integer({ min: 1, max: 5000 }), contexts, (minutes, context) => {
    const expected = Math.floor(context.now.getTime() / 1000) * 1000 + minutes * 60_000;
    expect(Date.parse(readTiming(`in ${minutes} minutes`, context).due ?? '')).toBe(expected);
  });
  await holds(check);
});

test('hours and minutes add up, however they are joined', async () => {
  const form = fc.constantFrom(
    'in H hours and M minutes',
    'in H hrs, M mins',
    'in Hh Mm',
    'H hours M minutes from now',
    'H小时M分钟后',
  );
  const check = fc.property(
    fc.integer({ min: 1, max: 48 }),
    fc.integer({ min: 1, max: 59 }),
    form,
    (hours, minutes, text) => {
      const { due } = readTiming(text.replace('H', String(hours)).replace('M', String(minutes)), fixedContext);
      expect(Date.parse(due ?? '') - fixedContext.now.getTime()).toBe((hours * 60 + minutes) * 60_000);
    },
  );
  await holds(check);
});

test('a time with no day is never in the past, nor more than a day away', async () => {
  const check = fc.property(
    fc.integer({ min: 0, max: 23 }),
    fc.constantFrom('at #', '#:30', '#点'),
    contexts,
    (hour, form, context) => {
      const wait = Date.parse(readTiming(form.replace('#', String(hour)), context).due ?? '') - context.now.getTime();
      expect(wait).toBeGreaterThan(-60_000);
      expect(wait).toBeLessThanOrEqual(25 * 3_600_000);
    },
  );
  await holds(check);
});

test('letter case and full-width characters do not change a time', async () => {
  const widen = (text: string): string =>
    text.replace(/[0-9:]/g, (digit) => String.fromCharCode(digit.charCodeAt(0) + 0xfee0));
  const check = fc.property(jumble, contexts, (text, context) => {
    const { due, recurrence, options } = readTiming(text.replace(/<.*?>|&amp;|:/g, ''), context);
    expect(readTiming(widen(text.replace(/<.*?>|&amp;|:/g, '').toUpperCase()), context)).toMatchObject({
      due,
      recurrence,
      options,
    });
  });
  await holds(check);
});

test('the next and the latest occurrence have none between them', async () => {
  const rule = fc.constantFrom(
    'FREQ=HOURLY',
    'FREQ=DAILY',
    'FREQ=WEEKLY;INTERVAL=2;BYDAY=SU',
    'FREQ=MONTHLY;BYMONTHDAY=-1',
  );
  const start = fc.constantFrom('2015-01-01T00:00:00', '2015-01-01T01:30:00', '2015-01-01T02:15:00');
  const check = fc.property(fc.record({ rule, start, zone }), moment, (series, now) => {
    const [latest, next] = [latestOccurrence(series, now) ?? '', nextOccurrence(series, now) ?? ''];
    expect(Date.parse(latest) <= now.getTime() && now.getTime() < Date.parse(next)).toBe(true);
    expect(nextOccurrence(series, new Date(latest))).toBe(next);
  });
  await holds(check);
});

test('the keywords of a title find each of its near-duplicates', async () => {
  const title = fc.array(plainWord, { minLength: 1, maxLength: 2 }).map((words) => words.join(' '));
  const check = fc.property(title, title, (a, b) => {
    fc.pre(isNearDuplicate(a, b));
    expect(titleKeywords(a).length).toBeLessThanOrEqual(3);
    expect(titleKeywords(a).some((keyword) => b.toLowerCase().includes(keyword))).toBe(true);
  });
  await holds(check, 100);
});

// A pattern that backtracks, or a recursion as deep as the text, would not come back from these.
test.each(['(', '<a:', '1 ', 'at 3 ', 'mon,', '每周一', '"', 'please ', '#a '])(
  '40,000 characters of %j are read',
  (piece) => {
    const filler = piece.repeat(40_000 / piece.length);
    expect(readMessage(`remind me tomorrow to ${filler}`, fixedContext).meaning.intent).toBe('todo.add');
    expect(readTodoCommand(`edit x to ${filler}`, fixedContext).meaning.intent).toBe('todo.edit');
  },
);
