import { toldApart } from '../conditions.ts';
import { type RunData, Unreadable } from '../run.ts';
import type { LogLine } from './log-line.ts';
import { LoggedRun } from './log-run.ts';
import { RunBuilder } from './run-builder.ts';
import { CurveBudget } from './series-builder.ts';
import { detached } from './text.ts';

const MAX_PARTS = 2000;
const MAY_LABEL = /fold|seed|model|dataset|折|模型/i;
const NO_LABEL = /\b(?:best|sav\w+|load\w*|checkpoint)\b/i;
const LABELS = Object.entries({
  fold: /(?<![\w-])fold['"]?[\s:=#[]{0,4}(\d+)(?!\.?\d)|第\s?(\d+)\s?折/i,
  seed: /(?<![a-z])seed['"]?(?: set to)?[\s:=]{1,4}(\d+)/i,
  model:
    /(?:(?<![\w-])model(?:[_ ]name)?['"]?\s?[:=]|\btraining model |模型[:：])\s{0,3}['"]?(?!(?:for|on|with|from)\b)([a-z][\w./+-]{0,59})(?<!\.)/i,
  dataset: /(?<![\w-])dataset['"]?\s?[:=]\s{0,3}['"]?(?!train|val|test|dev)([a-z][\w./+-]{0,59})(?<!\.)/i,
});
const OF_FOLDS = /(?<![a-z])(?:cv|oof|cross.?validat\w+|folds|\d.fold)(?![a-z])|交叉验证/i;
const AVERAGE = /(?<![a-z])(?:mean|average|avg|overall)(?![a-z])|平均/i;
const LOOKS_BACK = /\b(?:best|final|restor\w+|load\w*)\b/i;

type Labels = Record<string, string>;

interface Part {
  run: LoggedRun;
  labels: Labels;
  /** The first metric that came with a counter, and how far that has got. */
  lead?: { metric: string; axis: RunData['axis']; first: number; furthest: number };
}

/** Shares out the lines of a log among the trainings in it: folds, seeds, models, or starts that it does not explain. */
export class LogParts {
  readonly #budget = new CurveBudget();
  #part: Part = { run: new LoggedRun(this.#budget), labels: {} };
  readonly #parts = [this.#part];
  /** Read since the part began. They belong to the next, if the count starts again. */
  #coming: Labels = {};
  #epoch: number | null = null;
  /** "Epoch 1" on a line of its own, until the next values show whose it is. */
  #heading: [string, LogLine] | null = null;
  /** Averages that the first fold has, and which so are not over all folds. */
  readonly #ownAverages = new Set<string>();
  readonly #summaries = new Map<string, { run: RunBuilder; labels: Labels }>();

  /** A line of a printed config. */
  takeSetting(text: string, line: LogLine): void {
    this.note(text);
    this.#part.run.takeSetting(text, line);
  }

  note(text: string): void {
    Object.assign(this.#part.run.hasMetrics ? this.#coming : this.#part.labels, labelsIn(text));
  }

  take(text: string, line: LogLine): void {
    if (line.epoch) this.#epoch = line.epoch.at;
    const labels = labelsIn(text);
    if (labels) this.#takeLabels(labels, text, line);
    const hasMetrics = line.metrics.length > 0;
    if (hasMetrics && this.#part.labels.fold && !labels?.fold && this.#takeSummary(text, line)) return;
    if (hasMetrics && this.#startsAgain(text, line)) this.#begin(this.#nextLabels());
    if (hasMetrics || line.epoch) this.#releaseHeading();
    if (line.epoch && !hasMetrics && line.epoch.at <= (this.#part.lead?.first ?? -1)) this.#heading = [text, line];
    else this.#part.run.take(text, line);
    if (hasMetrics) this.#follow(line);
  }

  build(): RunData[] {
    this.#releaseHeading();
    const built = this.#parts.flatMap(({ run, labels }) => {
      const data = run.build();
      return data ? { data, labels } : [];
    });
    const summaries = [...this.#summaries.values()].map(({ run, labels }) => ({
      data: run.build(null, 'log'),
      labels,
    }));
    const all = [...summaries, ...built];
    if (all.length < 2) return all.map(({ data }) => data);

    const hasModels = new Set(built.map(({ labels }) => labels.model)).size > 1;
    const labelled = all.map(({ data, labels: { model = null, ...params } }) => ({
      ...data,
      name: hasModels ? model : null,
      params,
    }));
    return toldApart(labelled).map((run, at): RunData => {
      const { fold, ...others } = all[at]?.labels ?? {};
      const isSummedUp = fold !== undefined && this.#summaries.has(JSON.stringify(others));
      // A config is printed once, before the first of them.
      const params = { ...built[0]?.data.params, ...all[at]?.data.params, ...all[at]?.labels };
      if (fold === undefined) delete params.fold;
      return { ...run, params, ...(isSummedUp && { isSummedUp }) };
    });
  }

  #takeLabels(labels: Labels, text: string, line: LogLine): void {
    const part = this.#part;
    const isRecord = line.metrics.length > 0 && (line.epoch ?? line.step) !== null;
    for (const [kind, value] of Object.entries(labels)) {
      // Some logs name a fold only once it has ended, and a data set only beside its scores.
      if (
        !part.run.hasMetrics ||
        (kind !== 'seed' && !part.labels[kind] && line.metrics.length > 0 && !this.#startsAgain(text, line))
      )
        part.labels[kind] = value;
      else this.#coming[kind] = value;
    }
    // A seed may change as one training goes on, and a data set as it is evaluated.
    const isSure = (kind: string): boolean => kind === 'fold' || (kind !== 'seed' && (isRecord || !part.lead));
    if (!Object.entries(labels).some(([kind, value]) => isSure(kind) && (part.labels[kind] ?? value) !== value)) return;
    const next = { ...part.labels, ...this.#coming };
    const earlier = this.#parts.findLast((one) =>
      Object.entries(next).every(([kind, value]) => one.labels[kind] === value),
    );
    if (earlier) [this.#part, this.#coming] = [earlier, {}];
    else this.#begin(next);
  }

  #nextLabels(): Labels {
    const { fold: _ended, ...lasting } = this.#part.labels;
    return { ...lasting, ...this.#coming };
  }

  #begin(labels: Labels): void {
    this.#part.run.end();
    this.#part = { run: new LoggedRun(this.#budget), labels };
    this.#coming = {};
    if (this.#parts.push(this.#part) > MAX_PARTS) throw new Unreadable('too_many', String(MAX_PARTS));
  }

  #releaseHeading(): void {
    if (this.#heading) this.#part.run.take(...this.#heading);
    this.#heading = null;
  }

  #positionOf({ step, metrics }: LogLine): number | null {
    const { lead } = this.#part;
    if (!lead || metrics[0]?.name !== lead.metric) return null;
    if (lead.axis === 'epoch') return this.#epoch;
    return this.#epoch === null ? (step?.at ?? null) : null;
  }

  #startsAgain(text: string, line: LogLine): boolean {
    const [{ lead }, at] = [this.#part, this.#positionOf(line)];
    if (!lead || at === null || at > lead.first || lead.furthest <= lead.first) return false;
    return (
      !LOOKS_BACK.test(text.slice(0, text.search(/epoch|step|iter|$/i))) && !LOOKS_BACK.test(this.#heading?.[0] ?? '')
    );
  }

  #follow(line: LogLine): void {
    const { lead } = this.#part;
    const first = this.#epoch ?? line.step?.at;
    if (lead) lead.furthest = Math.max(lead.furthest, this.#positionOf(line) ?? lead.furthest);
    else if (first !== undefined) {
      const axis = this.#epoch === null ? 'step' : 'epoch';
      this.#part.lead = { metric: line.metrics[0]?.name ?? '', axis, first, furthest: first };
    }
  }

  /** Takes a line such as "CV mean AUC: 0.82", which is the result of all the folds. */
  #takeSummary(text: string, { epoch, step, metrics }: LogLine): boolean {
    if (epoch || step) return false;
    const [isNamed, lead] = [OF_FOLDS.test(text), metrics[0]?.name ?? ''];
    if (!isNamed && !AVERAGE.test(text)) return false;
    if (this.#parts.length === 1 && this.#ownAverages.size < MAX_PARTS) this.#ownAverages.add(detached(lead));
    if (this.#ownAverages.has(lead) && (!isNamed || this.#parts.length === 1)) return false;
    const { fold: _last, ...labels } = this.#part.labels;
    const summary = this.#summaries.get(JSON.stringify(labels)) ?? { run: new RunBuilder(this.#budget), labels };
    this.#summaries.set(JSON.stringify(labels), summary);
    summary.run.state = 'finished';
    // A mean and an out-of-fold score of one metric are two figures.
    const prefix = /\boof\b/i.test(text) ? 'oof_' : '';
    for (const { name, value } of metrics) summary.run.series(prefix + name).final = value;
    return true;
  }
}

function labelsIn(text: string): Labels | null {
  if (!MAY_LABEL.test(text)) return null;
  const labels: Labels = {};
  for (const [kind, pattern] of LABELS) {
    const found = pattern.exec(text);
    if (found && !NO_LABEL.test(text.slice(0, found.index))) labels[kind] = detached(found[1] ?? found[2] ?? '');
  }
  return labels;
}
