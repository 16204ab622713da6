import type { Commit, GIT_TOOLS, GitInput, GitOutput } from '../../../../servers/git/contract/tools.ts';
import { Refusal, type StepContext, typedCall } from '../../../index.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import { addDays, inZone, toDay, today } from '../../../lib/time/due.ts';
import type { CodeRange } from '../language/code-range.ts';
import { messages } from '../wording.ts';

const MAX_COMMITS = 200;
const PATCH_PAGES = 3;
const RECENT_DAYS = 7;
/** Where nothing was committed in the recent days. */
const LATEST_COMMITS = 10;
const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

export type RepositoryHead = GitOutput<'repositories'>['repositories'][number];

export interface Change extends Pick<GitOutput<'diff'>, 'repository' | 'base' | 'head' | 'files' | 'totals' | 'patch'> {
  /** The latest first. */
  commits: Commit[];
  /** There are older ones than those listed. */
  moreCommits: boolean;
  patchIsCut: boolean;
  /** The base is the repository's first commit and one of `commits`, so its own lines are not in the figures. */
  fromFirst: boolean;
}

const call = typedCall<typeof GIT_TOOLS>({ prefix: 'git.' });

/** A read that the config makes wait for approval can be skipped, and then has no output. */
export const callGit: typeof call = async (reader, name, args) => {
  const output = await call(reader, name, args);
  if (!output) throw new Refusal(messages(reader.language).documents.changes.skipped);
  return output;
};

/** Null when no commit is in the range. */
export async function collectChange(task: StepContext, from: RepositoryHead, range: CodeRange): Promise<Change | null> {
  const repository = from.name;
  const { head, last, period } = range;
  const trunk = from.branches.find((name) => /^(?:main|master)$/.test(name)) ?? from.branch ?? undefined;
  const leavesTrunk = range.branch && head !== trunk && !last && !period;
  const base = range.base ?? (leavesTrunk ? trunk : undefined);
  const isOpen = !base && !last && !period;
  const days = base || last ? {} : daysOf(period ?? `${RECENT_DAYS} days`, task);
  const limit = Math.min(last ?? MAX_COMMITS, MAX_COMMITS);
  const { commits, more } = await callGit(task, 'log', { repository, head, base, limit, ...days });
  const [latest] = commits;
  if (!latest) return isOpen ? collectChange(task, from, { ...range, last: LATEST_COMMITS }) : null;

  const oldest = oldestOnMainLine(latest, commits);
  const fromFirst = !base && oldest.parents.length === 0 && oldest !== latest;
  const ends = { base: base ?? (fromFirst ? oldest.hash : oldest.parents[0]), head: latest.hash };
  const diff = await readDiff(task, { repository, ...ends, fromMergeBase: Boolean(leavesTrunk) });
  return { ...diff, commits, moreCommits: more && limit !== last, fromFirst };
}

/** What differs between the code of two runs, even where neither commit descends from the other. */
export async function changeBetween(
  task: StepContext,
  repository: string,
  base: string,
  head: string,
): Promise<Change> {
  const { commits, more } = await callGit(task, 'log', { repository, base, head, limit: MAX_COMMITS });
  return { ...(await readDiff(task, { repository, base, head })), commits, moreCommits: more, fromFirst: false };
}

async function readDiff(task: StepContext, args: GitInput<'diff'>) {
  const { page: _page, pages, truncated, ...diff } = await callGit(task, 'diff', args);
  let { patch } = diff;
  for (let page = 2; page <= Math.min(pages, PATCH_PAGES); page++) {
    patch += (await callGit(task, 'diff', { ...args, page })).patch;
  }
  return { ...diff, patch: hideSecrets(patch), patchIsCut: truncated || pages > PATCH_PAGES };
}

/** By first parents, since a merged branch may have begun long before the range. */
function oldestOnMainLine(latest: Commit, commits: Commit[]): Commit {
  const parent = commits.find(({ hash }) => hash === latest.parents[0]);
  return parent ? oldestOnMainLine(parent, commits) : latest;
}

function daysOf(period: string, { now, person: { zone } }: StepContext): { since: string; until?: string } {
  const day = today(now, zone);
  const monday = toDay(inZone(day, zone).startOf('week'));
  const name = period.replace(/ on$/, '');
  const upTo = (until: string): { until?: string } => (name === period ? { until } : {});
  if (name === 'today') return { since: day };
  if (name === 'yesterday') return { since: addDays(day, -1), ...upTo(addDays(day, -1)) };
  if (name === 'this week') return { since: monday };
  if (name === 'last week') return { since: addDays(monday, -7), ...upTo(addDays(monday, -1)) };
  if (name.endsWith(' days')) return { since: addDays(day, -Number.parseInt(name, 10)) };
  if (!WEEKDAYS.includes(name)) return { since: name };
  const thisWeeks = addDays(monday, WEEKDAYS.indexOf(name));
  return { since: thisWeeks <= day ? thisWeeks : addDays(thisWeeks, -7) };
}
