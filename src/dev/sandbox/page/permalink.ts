/** A link to a message names the sandbox's own address, or a workspace at slack.com that does not exist. */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|[\w-]+\.slack\.com)$/;

export interface Permalink {
  channel: string;
  ts: string;
  threadTs?: string;
  /** Where this page shows it. */
  path: string;
}

/** Null unless it leads to a message in one of these channels. */
export function readPermalink(address: string, channels: { id: string }[]): Permalink | null {
  const url = URL.parse(address);
  if (!url || !(OWN_HOST.test(url.hostname) || url.origin === location.origin)) return null;
  const [, channel, seconds, micros] = url.pathname.match(/^\/archives\/(\w+)\/p(\d+)(\d{6})$/) ?? [];
  if (!channel || !channels.some(({ id }) => id === channel)) return null;
  const threadTs = url.searchParams.get('thread_ts') ?? undefined;
  return { channel, ts: `${seconds}.${micros}`, threadTs, path: url.pathname + url.search };
}
