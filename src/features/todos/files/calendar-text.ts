const SLACK_TOKEN =
  /<((?:https?:\/\/|mailto:|tel:|[@#][A-Z]|!(?=here|channel|everyone|subteam))[^\s<>|]*)(?:\|([^<>]*))?>/g;

/** Text for a calendar app, which knows no Slack tokens, and the addresses that their labels stood for. */
export function calendarText(text: string): { text: string; links: string[] } {
  const links: string[] = [];
  const plain = text.replace(SLACK_TOKEN, (_token: string, target: string, label: string | undefined): string => {
    const sign = /^[@#!]/.exec(target)?.[0].replace('!', '@');
    if (sign) return sign + (label || target.slice(1)).replace(/^[@#]/, '');
    if (label) links.push(target);
    return label || target;
  });
  // iCalendar has no escape for a carriage return or another control character.
  return { text: plain.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, ''), links };
}
