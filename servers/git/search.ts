import { ToolRefusal } from '../../src/lib/errors.ts';
import { type GitArguments, type GitOutput, HITS_PER_PAGE } from './contract/tools.ts';
import { limitedTo, type Repository } from './repository.ts';

const GREP = [
  'grep',
  '-I',
  '--null',
  '--line-number',
  '--column',
  '--no-color',
  '--no-textconv',
  '--no-recurse-submodules',
];
const HIT = /[\da-f]+:([^\0]+)\0(\d+)\0(\d+)\0([^\n]*)\n?/gy;
const MAX_LINE_LENGTH = 300;

export async function search(repository: Repository, args: GitArguments<'search'>): Promise<GitOutput<'search'>> {
  const { query, regex, matchCase, page } = args;
  const head = await repository.resolve(args.head);
  const matching = [regex ? '--extended-regexp' : '--fixed-strings', ...(matchCase ? [] : ['--ignore-case'])];
  const { text, truncated } = await repository.run([...GREP, ...matching, '-e', query, head, ...limitedTo(args.paths)]);
  const all = [...text.matchAll(HIT)];
  const pages = Math.max(1, Math.ceil(all.length / HITS_PER_PAGE));
  if (page > pages) throw new ToolRefusal('no_such_page', `There is no page ${page}. The last is page ${pages}.`);
  const hits = all
    .slice((page - 1) * HITS_PER_PAGE, page * HITS_PER_PAGE)
    .map(([, path = '', line, column, content = '']) => ({
      path,
      line: Number(line),
      text: around(content, Number(column)),
    }));
  return { repository: repository.name, head, hits, total: all.length, page, pages, truncated };
}

/** Of a long line, the part with the match. Git counts columns in bytes. */
function around(line: string, column: number): string {
  if (line.length <= MAX_LINE_LENGTH) return line.trimEnd();
  const matchAt = Buffer.from(line).toString('utf8', 0, column - 1).length;
  const from = Math.max(0, matchAt - MAX_LINE_LENGTH / 3);
  const to = from + MAX_LINE_LENGTH;
  return `${from > 0 ? '…' : ''}${line.slice(from, to).toWellFormed()}${to < line.length ? '…' : ''}`;
}
