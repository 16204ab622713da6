import { withPlainPhones } from '../../../lib/text/slack-entities.ts';

const LINK = /<((?:https?|mailto):[^\s<>|]+)(?:\|([^<>]*))?>/g;
const MENTION = /<([@#!])([^\s<>|]+)(?:\|([^<>]*))?>/g;
const FLAG_DASH = /(?<=^|[\s"'“‘])[—–](?=[a-z])/gi;

/** What the person typed, before Slack made links and mentions of it. */
export function unlinked(text: string): string {
  return withPlainPhones(text)
    .replace(LINK, (_link, target: string, label?: string) => (label && target.endsWith(label) ? label : target))
    .replace(MENTION, (_mention, sigil: string, id: string, label?: string) => {
      return `${sigil === '#' ? '#' : '@'}${(label || id).replace(/^@/, '')}`;
    });
}

/** A keyboard makes one long dash of `--`. That is sure only before a flag's name: elsewhere it may be prose. */
export function withFlagDashes(text: string): string {
  return text.replace(FLAG_DASH, '--');
}

/** Undoes a keyboard's curly quotes and long dashes. Chinese has those marks in its own right. */
export function straightened(text: string): string {
  const flagged = withFlagDashes(text).replaceAll('\u00a0', ' ');
  if (/\p{Script=Han}/u.test(text)) return flagged;
  return flagged.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'").replaceAll('—', '--').replace(/[–−]/g, '-');
}
