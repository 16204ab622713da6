import { encodeEntities } from './mrkdwn.ts';

export interface Directory {
  userIdByName(name: string): string | undefined;
  channelIdByName(name: string): string | undefined;
}

export const BROADCASTS = ['here', 'channel', 'everyone'];
export const BARE_NAME = /(?<![\w@#&/])([@#])(\w(?:[\w.-]*\w)?)/g;

const URL_OR_EMAIL = /https?:\/\/[^\s<>|，。；！？）]+|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/;
/** Slack does not say which numbers it links. These two forms are our reading. */
const PHONE = /(?<![\w+-])(?:\+\d{1,3}(?:[ -]\d{2,8}){2,4}|\d{3}-\d{3}-\d{4})(?![\w-])/;
const ADDRESS = new RegExp(`(${URL_OR_EMAIL.source}|${PHONE.source})`);

/** Turns what a person types into what Slack's client sends. Mentions in a slash command also carry the name. */
export function toWireText(typed: string, directory: Directory, form: 'message' | 'command' = 'message'): string {
  const nameToToken = (whole: string, sign: string, written: string): string => {
    const name = written.toLowerCase();
    if (sign === '@' && BROADCASTS.includes(name)) return `<!${name}>`;
    const id = sign === '@' ? directory.userIdByName(name) : directory.channelIdByName(name);
    if (!id) return whole;
    return sign === '@' && form === 'message' ? `<@${id}>` : `<${sign}${id}|${name}>`;
  };
  return typed
    .split(ADDRESS)
    .map((part, index) => (index % 2 ? addressToToken(part) : encodeEntities(part).replace(BARE_NAME, nameToToken)))
    .join('');
}

function addressToToken(address: string): string {
  if (/^[+\d -]+$/.test(address)) return `<tel:${address.replace(/[ -]/g, '')}|${address}>`;
  if (!/^https?:\/\//.test(address)) return `<mailto:${address}|${address}>`;
  const sentencePunctuation = address.includes('(') ? '.,;:!?"\'' : '.,;:!?"\')';
  let end = address.length;
  while (sentencePunctuation.includes(address.charAt(end - 1))) end--;
  return `<${encodeEntities(address.slice(0, end))}>${address.slice(end)}`;
}
