import { pageOf } from '../../src/lib/documents/pieces.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { type ChangedFile, type GitArguments, type GitOutput, LISTED_FILES } from './contract/tools.ts';
import { limitedTo, type Repository } from './repository.ts';

/** Unlike `git diff`, this command takes nothing from the settings that shape a diff for a terminal. */
const DIFF = ['diff-tree', '-r', '--root', '--no-commit-id', '--find-renames', '--no-ext-diff', '--no-textconv'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export async function diff(repository: Repository, args: GitArguments<'diff'>): Promise<GitOutput<'diff'>> {
  const head = await repository.resolve(args.head);
  const base = await baseOf(repository, head, args);
  const compared = [...(base ? [base] : []), head, ...limitedTo(args.paths)];
  const [figures, patch] = await Promise.all([
    repository.run([...DIFF, '-z', '--raw', '--numstat', ...compared]),
    repository.run([...DIFF, '--patch', ...compared]),
  ]);
  if (figures.truncated) throw new ToolRefusal('too_large', 'Too many files changed to count. Narrow it with paths.');
  const files = readFiles(figures.text);
  const sum = (field: 'additions' | 'deletions'): number => files.reduce((total, file) => total + file[field], 0);
  const { text, page, pages } = pageOf(patch.text, args.page);
  return {
    repository: repository.name,
    base,
    head,
    files: files.slice(0, LISTED_FILES),
    totals: { files: files.length, additions: sum('additions'), deletions: sum('deletions') },
    patch: text,
    page,
    pages,
    truncated: patch.truncated,
  };
}

async function baseOf(repository: Repository, head: string, args: GitArguments<'diff'>): Promise<string | null> {
  if (!args.base) return repository.find(`${head}^1`);
  const base = await repository.resolve(args.base);
  if (!args.fromMergeBase) return base;
  const shared = (await repository.run(['merge-base', base, head])).text.trim();
  if (!shared) throw new ToolRefusal('no_such_ref', `"${args.base}" and "${args.head}" have no commit in common.`);
  return shared;
}

/** Git gives every file's status and paths, then every file's figures in the same order. */
function readFiles(text: string): ChangedFile[] {
  const fields = text.split('\0');
  let at = 0;
  const next = (): string => fields[at++] ?? '';
  const named: Pick<ChangedFile, 'path' | 'previousPath' | 'status'>[] = [];
  while (fields[at]?.startsWith(':')) {
    const status = STATUSES[next().split(' ')[4]?.charAt(0) ?? ''] ?? 'modified';
    const previousPath = status === 'renamed' ? next() : null;
    named.push({ path: next(), previousPath, status });
  }
  return named.map((file) => {
    const [added, deleted] = next().split('\t');
    if (file.previousPath !== null) at += 2;
    return { ...file, additions: Number(added) || 0, deletions: Number(deleted) || 0, binary: added === '-' };
  });
}
