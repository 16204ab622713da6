const MAX_URL_LENGTH = 2000;
const HOST_NAME = /(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/u;

/** Null for what must not be a link. A name before an `@` passes for the host, so it is refused too. */
export function safeUrl(target: string): URL | null {
  const url = URL.parse(target);
  if (!url || url.href.length > MAX_URL_LENGTH || url.username || url.password) return null;
  return ['http:', 'https:', 'mailto:'].includes(url.protocol) ? url : null;
}

/** Where a link leads: its host, with look-alike letters spelt out, or its mailbox. */
export function destinationOf(url: URL): string {
  return url.protocol === 'mailto:' ? url.pathname : url.host.replace(/^www\./, '');
}

/** Whether the label is itself an address at the link's destination. */
export function namesDestination(label: string, url: URL): boolean {
  const [named] = label.replace(/^(?:https?:\/\/|mailto:)?(?:www\.)?/i, '').split(/[/?#]/);
  return named?.toLowerCase() === destinationOf(url).toLowerCase();
}

/** Whether the label reads as an address other than the link's. */
export function posesAsAnother(label: string, url: URL): boolean {
  if (!HOST_NAME.test(label) || namesDestination(label, url)) return false;
  return /^\S+$/.test(label) || /:\/\/|www\./i.test(label);
}
