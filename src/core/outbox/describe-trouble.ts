import type { Language } from '../../lib/text/language.ts';
import { shorten } from '../wording/format.ts';
import { messages } from '../wording/index.ts';
import { TROUBLE_DAYS, type Trouble } from './delivery-trouble.ts';

const SHOWN_PLACES = 10;

/** No lines if nothing is amiss. */
export function describeTrouble(troubles: Trouble[], language: Language): string[] {
  const t = messages(language).operations.delivery;
  const line = ({ count, channel, person, home, error }: Trouble): string => {
    const place = channel ? `<#${channel}>` : (home ? t.homeOf : t.directOf)(`<@${person}>`);
    return t.trouble(count, place, shorten(error, 100));
  };
  const section = (heading: string, undelivered: boolean): string[] => {
    const all = troubles.filter((trouble) => trouble.undelivered === undelivered);
    const more = all.length > SHOWN_PLACES ? [t.morePlaces(all.length - SHOWN_PLACES)] : [];
    return all.length > 0 ? [heading, ...all.slice(0, SHOWN_PLACES).map(line), ...more] : [];
  };
  return [...section(t.undelivered(TROUBLE_DAYS), true), ...section(t.waiting, false)];
}
