const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

/** Slack's three entities decoded, in one pass so that `&amp;lt;` stays `&lt;`. Tokens such as `<@U1>` are kept. */
export function decodeSlackText(text: string): string {
  return text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

/** The id in `<@U1>` or `<#C1|name>`. */
export function idInToken(token: string): string {
  return /^<[@#]([^|>]+)/.exec(token.trim())?.[1] ?? '';
}
