import type { Wire } from '../wire.ts';
import type { Workspace } from '../workspace.ts';

/** What a person sends beside their words. Slack puts both in `attachments`, and neither in `text`. */
export interface Carried {
  forward?: { channel: string; ts: string };
  /** Cells pasted from a spreadsheet, row by row. */
  table?: string[][];
  /** Further attachments, in Slack's own form. */
  attachments?: Wire[];
}

export function attachmentsOf({ forward, table, attachments = [] }: Carried, workspace: Workspace): Wire[] | undefined {
  const all = [...(forward ? [forwarded(forward, workspace)] : []), ...(table ? [pasted(table)] : []), ...attachments];
  return all.length > 0 ? all : undefined;
}

function forwarded({ channel, ts }: { channel: string; ts: string }, { history, roster, baseUrl }: Workspace): Wire {
  const message = history.find(channel, ts);
  if (!message) throw new Error(`There is no message ${ts} in ${channel} to forward.`);
  const author = roster.people.get(message.user);
  return {
    is_share: true,
    is_msg_unfurl: true,
    author_id: message.user,
    author_name: author?.displayName ?? author?.name,
    channel_id: channel,
    ts,
    from_url: `${baseUrl}archives/${channel}/p${ts.replace('.', '')}`,
    text: message.text,
    fallback: message.text,
  };
}

function pasted(table: string[][]): Wire {
  const rows = table.map((row) => row.map((text) => ({ type: 'raw_text', text })));
  return { fallback: '[no preview available]', blocks: [{ type: 'table', rows }] };
}
