import { listAllows } from '../../src/core/types/access.ts';
import type { Caller } from '../../src/core/types/tool.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import type { ServerNeeds } from '../common/built-server.ts';
import type { ToolCall } from '../common/mcp-server.ts';
import { Baselines } from './analysis/baselines.ts';
import { Examiner } from './analysis/examiner.ts';
import { unjudgedOf } from './analysis/findings.ts';
import { findRun, inProject } from './analysis/lookup.ts';
import { Measures } from './analysis/measures.ts';
import type { ExperimentArguments, ExperimentOutput, ExperimentToolName } from './contract/tools.ts';
import { report } from './report.ts';
import type { Found, Run } from './run.ts';
import { Folder } from './sources/folder.ts';
import { listMlflow } from './sources/mlflow.ts';
import { Uploads } from './sources/uploads.ts';

export type Tools = {
  [Name in ExperimentToolName]: (
    args: ExperimentArguments<Name>,
    caller: Caller | null,
    call: ToolCall,
  ) => Promise<ExperimentOutput<Name>>;
};

export function createTools({ config: { experiments: config }, clock, bot }: ServerNeeds): Tools {
  const uploads = bot && new Uploads(bot.db, bot.chat);
  const sources = config.sources.map((source, index): ((signal: AbortSignal) => Promise<Found>) => {
    if (source.type === 'mlflow') return (signal) => listMlflow(source, signal);
    const folder = new Folder(source.path, `files${index + 1}`);
    return (signal) => folder.list(signal);
  });

  /** The latest first. */
  async function list(caller: Caller | null, { signal }: ToolCall, reach: 'here' | 'own' = 'own'): Promise<Found> {
    const found = await Promise.all(sources.map((source) => source(signal)));
    const sent = uploads && caller ? await uploads.list(caller, reach) : [];
    const limits = caller?.projects ?? [];
    const open = found
      .flatMap((one) => one.runs)
      .filter(({ project }) => limits.every((list) => listAllows(list, project ?? '')));
    const runs = [...sent, ...open].sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
    // A file's name would tell of another project.
    const problems = found
      .flatMap((one) => one.problems)
      .filter(({ code }) => limits.length === 0 || code === 'unreachable');
    return { runs, problems };
  }

  /** The run may be in the very source that could not be read, so a refusal says that too. */
  function pick({ runs, problems }: Found, { run, project }: { run: string; project?: string }): Run {
    try {
      return findRun(inProject(runs, project), run);
    } catch (error) {
      const unread = problems.slice(0, 3).map(({ source, code, detail }) => `${source} (${detail || code})`);
      if (!(error instanceof ToolRefusal) || unread.length === 0) throw error;
      throw new ToolRefusal(error.code, `${error.message}. Not read: ${unread.join(', ')}`);
    }
  }

  const measure = (wanted?: string[]): Measures => new Measures(config, clock.now(), wanted);
  return {
    async runs({ project, limit }, caller, call) {
      const { runs, problems } = await list(caller, call);
      const found = inProject(runs, project);
      return { runs: found.slice(0, limit).map((run) => measure().head(run)), total: found.length, problems };
    },
    report: async (args, caller, call) =>
      report(await list(caller, call, args.runs ? 'own' : 'here'), args, config, clock.now()),
    async metrics(args, caller, call) {
      const run = pick(await list(caller, call), args);
      return { run: measure().summary((await run.fetchWhole?.()) ?? run) };
    },
    async compare(args, caller, call) {
      const found = await list(caller, call);
      const measures = measure(args.metrics);
      if (args.baseline) pick(found, { run: args.baseline });
      const examiner = new Examiner(measures, new Baselines(found.runs, config, { ...args, picksRuns: true }));
      const { run, baseline, comparison, findings } = await examiner.examine(pick(found, args));
      return {
        run: measures.summary(run),
        baseline: comparison && baseline && measures.summary(baseline),
        comparison,
        findings,
        unjudged: unjudgedOf(run, findings, comparison ? [comparison] : [], measures),
      };
    },
    async log(args, caller, call) {
      const run = pick(await list(caller, call), args);
      const { source = null, tail = [], notable = [], totalLines = 0 } = run.log ?? (await run.fetchLog?.()) ?? {};
      return { run: run.name, source, text: tail.slice(-args.lines).join('\n'), notable, totalLines };
    },
    async upload({ file }, caller) {
      if (!uploads || !caller) throw new ToolRefusal('no_such_upload', 'Uploads can be read only from Slack.');
      const { runs, problems } = await uploads.add(caller, file, clock.now());
      return { runs: runs.map((run) => measure().head(run)), problems };
    },
  };
}
