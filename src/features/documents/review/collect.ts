import type { StepContext } from '../../../index.ts';
import { callExperiments } from '../../experiments/call.ts';
import { attempt } from '../attempt.ts';
import { type Change, callGit, changeBetween, collectChange, type RepositoryHead } from '../changes/collect.ts';
import { short } from '../changes/describe.ts';
import { messages } from '../wording.ts';
import type { Scope } from './context.ts';
import { type Code, type Examined, type Log, sourceOfRun } from './evidence.ts';

const LOG_LINES = 8;

export async function compareRuns(
  task: StepContext,
  { ids, baseline, usualBaseline, metrics }: Scope,
): Promise<Examined[]> {
  const runs: Examined[] = [];
  for (const run of ids) runs.push(await callExperiments(task, 'compare', { run, baseline, usualBaseline, metrics }));
  return runs;
}

export async function readLogs(task: StepContext, runs: Examined[]): Promise<Log[]> {
  const logs: Log[] = [];
  for (const { run } of runs) {
    // Only asking tells whether a run on a server has a log.
    const result =
      run.hasLog || sourceOfRun(run).url
        ? await attempt(() => callExperiments(task, 'log', { run: run.id, lines: LOG_LINES }))
        : null;
    if (!result || 'cause' in result) logs.push(result);
    else logs.push(result.value.source ? { ...result.value, source: result.value.source } : null);
  }
  return logs;
}

/** The commits that the request names, or else those between each run and its baseline. */
export async function readCode(task: StepContext, scope: Scope, runs: Examined[], hasGit: boolean): Promise<Code[]> {
  const { range, language } = scope;
  const t = messages(language).documents.review.code;
  const all = runs.map(({ run }) => run.name);
  if (!hasGit) return [{ runs: all, gap: t.noRepository }];
  const listing = await attempt(() => callGit(task, 'repositories', {}));
  if ('cause' in listing) return [{ runs: all, gap: t.unread(listing.cause) }];
  const repositories = listing.value.repositories.filter(({ name }) => name === (range.repository ?? name));

  /** A run does not say which repository its commit is in. */
  async function inAnyRepository(
    names: string[],
    read: (from: RepositoryHead) => Promise<Change | null>,
  ): Promise<Code> {
    const causes: string[] = [];
    for (const repository of repositories) {
      const result = await attempt(() => read(repository));
      if ('value' in result)
        return result.value ? { runs: names, change: result.value } : { runs: names, gap: t.empty };
      causes.push(result.cause);
    }
    return { runs: names, gap: t.unread(causes.join(' ') || t.noSuchRepository(range.repository ?? '')) };
  }

  if (range.head) return [await inAnyRepository(all, (from) => collectChange(task, from, range))];
  const code: Code[] = [];
  for (const same of Map.groupBy(
    runs,
    ({ run, baseline }) => run.commit && `${baseline?.commit} ${run.commit}`,
  ).values()) {
    const names = same.map(({ run }) => run.name);
    const [head, base] = [same[0]?.run.commit, same[0]?.baseline?.commit];
    if (!head) code.push({ runs: names, gap: t.noCommit });
    else if (base && (head.startsWith(base) || base.startsWith(head)))
      code.push({ runs: names, gap: t.same(short(head)) });
    else if (base) code.push(await inAnyRepository(names, ({ name }) => changeBetween(task, name, base, head)));
    else {
      const own = await inAnyRepository(names, (from) => collectChange(task, from, { head, last: 1 }));
      code.push({ runs: names, gap: t.noBaselineCommit }, own);
    }
  }
  return code;
}
