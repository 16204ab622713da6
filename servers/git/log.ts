import { DateTime } from 'luxon';
import type { Commit, GitArguments, GitOutput } from './contract/tools.ts';
import { limitedTo, type Repository } from './repository.ts';

const FIELDS = ['%H', '%P', '%aN', '%cI', '%s', '%b'];
const MAX_SUBJECT_LENGTH = 300;
const MAX_BODY_LENGTH = 2000;

export async function log(
  repository: Repository,
  args: GitArguments<'log'>,
  zone = 'system',
): Promise<GitOutput<'log'>> {
  const { base, since, until, author, message, offset, limit } = args;
  const seconds = (moment: string, endOfDay: boolean): number => {
    const time = DateTime.fromISO(moment, { zone });
    return Math.max(0, (endOfDay && !moment.includes('T') ? time.endOf('day') : time).toUnixInteger());
  };
  const filters = [
    since && `--max-age=${seconds(since, false)}`,
    until && `--min-age=${seconds(until, true)}`,
    author && `--author=${author}`,
    message && `--grep=${message}`,
    base && `^${await repository.resolve(base)}`,
  ].filter((word): word is string => Boolean(word));
  const { text, truncated } = await repository.run([
    ...['log', '-z', `--format=${FIELDS.join('%x00')}`, '--encoding=UTF-8', '--no-show-signature', '--no-notes'],
    ...['--fixed-strings', '--regexp-ignore-case', `--skip=${offset}`, `--max-count=${limit + 1}`, ...filters],
    await repository.resolve(args.head),
    ...limitedTo(args.paths),
  ]);
  const commits = readCommits(text);
  return { repository: repository.name, commits: commits.slice(0, limit), more: truncated || commits.length > limit };
}

function readCommits(text: string): Commit[] {
  const values = text.split('\0');
  return Array.from({ length: Math.floor(values.length / FIELDS.length) }, (_, index) => {
    const from = index * FIELDS.length;
    const [hash = '', parents = '', author = '', date = '', subject = '', body = ''] = values.slice(
      from,
      from + FIELDS.length,
    );
    return {
      hash,
      parents: parents.split(' ').filter(Boolean),
      author,
      date,
      subject: subject.slice(0, MAX_SUBJECT_LENGTH).toWellFormed(),
      body: body.trim().slice(0, MAX_BODY_LENGTH).toWellFormed(),
    };
  });
}
