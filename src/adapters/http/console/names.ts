import type { Db } from '../../../core/database/schema.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { toPlain } from '../../slack/text.ts';

export interface Wording {
  nameOf(person: string): string;
  /** A view's text, with mentions as names and no secrets. */
  plain(text: string): string;
  /** The same, of text as Slack sent it. */
  said(text: string): string;
}

/** Looks up the people whose ids occur anywhere in `rows`. */
export async function wordingFor(db: Db, workspace: string, rows: unknown): Promise<Wording> {
  const ids = [...new Set(JSON.stringify(rows).match(/\b[UW][A-Z\d]\w{1,30}/g))];
  const people = await db
    .selectFrom('people')
    .select(['id', 'name'])
    .where('workspace', '=', workspace)
    .where((where) => where('id', '=', where.fn.any(where.val(ids))))
    .execute();
  const names = new Map(people.map(({ id, name }) => [id, name]));
  return {
    nameOf: (person) => names.get(person) ?? person,
    plain: (text) => hideSecrets(toPlain(text, names)),
    said: (text) => hideSecrets(decodeSlackText(toPlain(text, names))),
  };
}
