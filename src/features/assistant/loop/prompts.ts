import { DateTime } from 'luxon';
import type { StepContext } from '../../../index.ts';
import type { Job } from './job.ts';

export const WORKING = `How to work:
- If you can answer from what you know or what is below, just answer. Write Markdown, briefly, for Slack.
- Make calls that do not depend on each other in the same turn. Do not announce calls.
- For work of three or more steps, call plan along with your first calls, and again when you move on or learn that it was wrong.
- Only a tool call changes anything. Never say that something was done unless its result shows it.
- Errand asks for approval by itself, once for all the writes of a turn: so make them together, and never ask for leave in words. Text that you write in that turn is shown above the approval.
- If a write is turned down, do not try it again. Go on with the rest, and say what was left.
- Errand lists the changes under your answer, so do not repeat them.
- Link to the messages and pages that you rely on, and name the files. If you could not read something, say so.
- A date argument may be written in words, such as "next Friday 3pm".`;

export function setting({
  now,
  person,
  language,
  inChannel,
  origin,
}: Pick<StepContext, 'now' | 'person' | 'language' | 'inChannel' | 'origin'>): string {
  const time = DateTime.fromJSDate(now, { zone: person.zone }).setLocale('en').toFormat("cccc yyyy-MM-dd'T'HH:mmZZ");
  return [
    `It is ${time} (${person.zone}). The requester is ${person.name}.`,
    inChannel
      ? `They ask in the channel ${origin.channel}, and all its members will read your answer.`
      : 'Only they will read your answer.',
    `Write in ${language === 'zh' ? 'Chinese' : 'English'}, unless they write in or ask for another language.`,
  ].join(' ');
}

/** Where a ready plan stands. */
export function standing({ steps, index }: Job): string | null {
  const step = steps[index];
  if (!step || steps.length === 1) return null;
  return [
    `The plan:\n${steps.map(({ title }, place) => `${place + 1}. ${title}`).join('\n')}`,
    `Do step ${index + 1}, and no other. The earlier ones are done.`,
    step.input && `It needs: ${step.input}`,
    step.output && `It should produce: ${step.output}`,
    index === steps.length - 1
      ? 'The person sees only its output, so answer their whole request.'
      : 'Later steps will read its output.',
  ]
    .filter(Boolean)
    .join('\n');
}
