import { type ContextTask, type Db, type Entry, estimateTokens, type Recall, startWithin } from '../../index.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { searchDrafts } from './store/search.ts';

const MAX_DRAFTS = 3;

const DRAFT_TOKENS = 1000;

/** A draft quotes logs and pages, so it counts as outside content. */
async function pastDrafts(db: Db, task: ContextTask, request: string): Promise<Entry[]> {
  const channel = task.inChannel && !task.origin.direct ? task.origin.channel : null;
  if (task.inChannel && !channel) return [];
  const who = { workspace: task.person.workspace, person: task.person.id };
  const found = await searchDrafts(db, who, request, { channel, matching: 'any', limit: MAX_DRAFTS });
  return found.map(({ number, title, status, markdown }) => {
    const start = startWithin(hideSecrets(markdown), DRAFT_TOKENS);
    const text = estimateTokens(markdown) > DRAFT_TOKENS ? `${start}…` : start;
    return { text, labels: { draft: String(number), title, status }, outside: true };
  });
}

export const recallDrafts: Recall = { heading: 'Past drafts', weight: 1, find: pastDrafts };
