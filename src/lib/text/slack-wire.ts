const TOKEN_OR_SPECIAL = /<((?:[@#][A-Z]\w+|(?:https?|mailto|tel):[^\s<>|]+)(?:\|[^<>]*)?)>|[&<>]/g;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export function escapeSlackText(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

/** A decoded text as Slack would send it again. "@here" and the like become plain text, since they may have been. */
export function toWire(decoded: string): string {
  return decoded.replace(TOKEN_OR_SPECIAL, (found, token?: string) =>
    token ? `<${escapeSlackText(token)}>` : escapeSlackText(found),
  );
}
