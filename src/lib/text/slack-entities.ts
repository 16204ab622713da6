const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

const PHONE = /<tel:([^\s<>|]{1,80})(?:\|([^<>\n]{0,200}))?>/g;

/** Slack makes a token of whatever looks like a phone number. This gives back what was typed. */
export function withPlainPhones(text: string): string {
  return text.replace(PHONE, (_token, number: string, label?: string) => {
    if (!label) return number;
    return /\d{3}/.test(label.replace(/\D/g, '')) ? label : `${label} (${number})`;
  });
}

/**
 * Slack's three entities decoded, in one pass so that `&amp;lt;` stays `&lt;`. Tokens such as `<@U1>` are kept, but not
 * those of phone numbers.
 */
export function decodeSlackText(text: string): string {
  return withPlainPhones(text).replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

/** The id in `<@U1>` or `<#C1|name>`. */
export function idInToken(token: string): string {
  return /^<[@#]([^|>]+)/.exec(token.trim())?.[1] ?? '';
}
