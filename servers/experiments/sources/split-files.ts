import { posix } from 'node:path';
import { metricKey } from '../contract/metrics.ts';
import type { Run } from '../run.ts';
import { withSplit } from './naming.ts';

const SPLIT_FILE =
  /^(?:(.+)[_.-])??(train(?:ing)?|val(?:id(?:ation)?)?|eval(?:uation)?|test)(?:[_-]?(?:logs?|metrics|history|results?))?(?:[_.-](.+))?$/i;

/** Gives `eval.log` to the run of the `train.log` beside it, and `vit_test.csv` to that of `vit_train.csv`. */
export function joinSplitFiles(parts: Run[]): Run[] {
  const files = parts.flatMap((run) => {
    const { dir, name } = posix.parse(run.source);
    const [, before, split, after] = (run.format !== 'events' && SPLIT_FILE.exec(name)) || [];
    return split ? { run, split, stem: JSON.stringify([run.group, dir, before, after]) } : [];
  });
  const joined = new Map<Run, Run>();
  for (const siblings of Map.groupBy(files, ({ stem }) => stem).values()) {
    const trained = siblings.filter(({ split }) => /^train/i.test(split)).map(({ run }) => run);
    const [keeper] = trained;
    if (!keeper?.location || trained.some(({ id }) => id !== keeper.id)) continue;
    for (const { run, split } of siblings) {
      if (run.id !== keeper.id && run.location) joined.set(run, asPartOf(keeper, run, split.replace(/uation$/i, '')));
    }
  }
  return parts.map((part) => joined.get(part) ?? part);
}

function asPartOf(keeper: Run, part: Run, split: string): Run {
  const { id, name, project, location, axis } = keeper;
  const { fetchWhole } = part;
  const series = part.series.map((one) => {
    const named = withSplit(one.name, split);
    const [only, another] = one.points;
    // One evaluation that counts no epochs is the run's result.
    const result = only &&
      !another &&
      part.axis !== axis && { final: only.value, points: [], lowest: null, highest: null };
    return { ...one, name: named, key: metricKey(named), ...result };
  });
  return {
    ...part,
    id,
    name,
    project,
    location,
    series,
    aliases: [part.id, part.name, ...part.aliases],
    ...(fetchWhole && { fetchWhole: async () => asPartOf(keeper, await fetchWhole(), split) }),
  };
}
