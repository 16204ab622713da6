import type { Source } from '../../../../servers/drafts/contract/draft.ts';
import type { RunSummary, Side } from '../../../../servers/experiments/contract/experiment.ts';
import { shorten } from '../../../index.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import { describeChange, describeFinding, localTime, nextSteps } from '../../experiments/describe.ts';
import { judgedMetrics, unjudgedLines } from '../../experiments/verdict.ts';
import { commitList, fileTable, sourceOfChange, summaryOfChange } from '../changes/describe.ts';
import { bullets, codeBlock, paragraphs, plain } from '../markdown.ts';
import type { Texts } from '../template.ts';
import { messages } from '../wording.ts';
import { citationOf, type Dossier, datasetOf, type Examined, settingShown, sourceOfRun } from './evidence.ts';
import {
  capped,
  comparisonTable,
  describeSide,
  namesOf,
  resourcesSection,
  speedSection,
  valueTable,
} from './tables.ts';

const EXCERPT_LENGTH = 400;
const LOG_LINE_LENGTH = 200;
const NOTABLE_LINES = 4;
const LISTED_CHANGES = 10;

interface Setting extends Dossier {
  sources: Source[];
  zone: string;
}

/** What code writes for each placeholder of the template. */
export function sectionsOfReview(all: Setting): Texts {
  const { runs, scope } = all;
  const { language } = scope;
  const metrics = runs.map((one) =>
    paragraphs(`### ${plain(one.run.name)}`, comparisonTable(one, language), valueTable(one.run, language)),
  );
  return {
    runs: namesOf(scope.runs, language),
    summary: bullets(runs.map((one) => headline(one, all))),
    background: background(all),
    baseline: baselines(all),
    metrics: paragraphs(...metrics),
    speed: speedSection(runs, language),
    resources: resourcesSection(runs, language),
    code_change: codeChange(all),
    logs: logExcerpts(all),
    risks: bullets(risks(all)),
    next_steps: bullets(steps(all)),
  };
}

function cited(run: RunSummary, { sources }: Setting): string {
  return `${plain(run.name)} [${citationOf(sourceOfRun(run), sources)}]`;
}

function headline({ run, comparison, findings }: Examined, all: Setting): string {
  const { language } = all.scope;
  const t = messages(language).documents.review;
  const broke = findings.some(({ kind }) => kind === 'not_finite' || kind === 'diverged') ? 'diverged' : run.status;
  const state = t.state[broke];
  const first = comparison?.metrics.find(({ difference }) => difference !== null);
  if (comparison && first) {
    const side = (one: Side): string => describeSide(one, run, language);
    const { difference } = messages(language).experiments.finding;
    const figures = difference(first.metric, side(first.run), side(first.baseline), describeChange(first));
    return t.headline(cited(run, all), state, plain(t.against[first.verdict](comparison.baseline, figures)));
  }
  const [metric] = run.metrics;
  const values = { final: metric?.final, best: metric?.best?.value, last: metric?.last?.value };
  // The best value of a run that diverged would hide where it ended.
  const basis = values.final ? 'final' : values.best && broke !== 'diverged' ? 'best' : 'last';
  const value = values[basis];
  const result = metric && value && t.result(metric.name, value, messages(language).experiments.basis[basis]);
  return t.headline(cited(run, all), state, plain(result || t.noMetrics));
}

function background(all: Setting): string {
  const { runs, scope, material, zone } = all;
  const { experiments, documents } = messages(scope.language);
  const t = documents.review;
  const about = runs.map(({ run }) => {
    const { project, params, status, updatedAt } = run;
    const [model, data] = [params.model ?? params.model_name, datasetOf(run)];
    const facts = [
      project && t.about.project(project),
      model && t.about.model(model),
      data && t.about.data(data),
      experiments.status[status],
      t.about.active(localTime(updatedAt, zone)),
    ];
    return t.line(cited(run, all), plain(facts.filter(Boolean).join(t.comma)));
  });
  const excerpts = material.documents.map(({ title, text }, at) =>
    paragraphs(t.from(`${plain(title)} [${at + 1}]`), `> ${plain(text.replace(/^#+ /gm, ''), EXCERPT_LENGTH)}`),
  );
  return paragraphs(bullets(about), scope.focus && t.focus(plain(scope.focus)), ...excerpts);
}

function baselines(all: Setting): string {
  const { language } = all.scope;
  const t = messages(language).documents.review;
  const groups = [...Map.groupBy(all.runs, ({ baseline }) => baseline?.id).values()].map((same) => {
    const names = same.map(({ run }) => run.name);
    const baseline = same[0]?.baseline;
    return baseline
      ? paragraphs(t.baselineOf(cited(baseline, all), namesOf(names, language)), valueTable(baseline, language))
      : t.noBaseline(namesOf(names, language));
  });
  return paragraphs(...groups);
}

function codeChange({ code, runs, sources, scope: { language } }: Setting): string {
  const { experiments, documents } = messages(language);
  const t = documents.review;
  const diffs = code.map((one) => {
    const names = namesOf(one.runs, language);
    if ('gap' in one) return t.line(names, plain(one.gap));
    const { change } = one;
    const summary = summaryOfChange(change, citationOf(sourceOfChange(change), sources), language);
    const lists = [commitList, fileTable].map((list) => list(change, LISTED_CHANGES, language));
    return paragraphs(t.line(names, summary), ...lists);
  });
  // A setting that the run did not record is not known to differ.
  const settings = runs.flatMap(({ run, comparison }) =>
    (comparison?.changedParams ?? [])
      .filter((setting) => setting.run !== null)
      .map(({ name, ...sides }) => [
        run.name,
        name,
        ...[sides.baseline, sides.run].map((value) => settingShown(name, value) ?? t.unset),
      ]),
  );
  const header = [experiments.column.run, t.column.setting, t.column.baseline, t.column.value];
  return paragraphs(...diffs, settings.length > 0 && t.changedSettings, capped(header, settings, language));
}

function logExcerpts({ runs, logs, sources, scope: { language } }: Setting): string {
  const t = messages(language).documents.review;
  const missing = runs.flatMap(({ run }, at) => (logs[at] ? [] : run.name));
  const excerpts = logs.map((log, at) => {
    const name = runs[at]?.run.name ?? '';
    if (!log) return null;
    if ('cause' in log) return t.line(plain(name), plain(t.log.unread(log.cause)));
    const tail = hideSecrets(log.text).split('\n');
    const earlier = log.notable.filter(({ line }) => line <= log.totalLines - tail.length).slice(0, NOTABLE_LINES);
    const lines = [...earlier.flatMap(({ text }) => [hideSecrets(text), '…']), ...tail];
    const excerpt = codeBlock(lines.map((line) => shorten(line, LOG_LINE_LENGTH)).join('\n'));
    return paragraphs(t.log.of(`${plain(name)} [${citationOf({ title: log.source }, sources)}]`), excerpt);
  });
  return paragraphs(...excerpts, missing.length > 0 && t.log.none(namesOf(missing, language)));
}

function risks({ runs, zone, scope: { language } }: Setting): string[] {
  const t = messages(language).documents.review.risk;
  const found = runs.flatMap(({ findings }) => findings.map((one) => plain(describeFinding(one, language, zone))));
  const unfinished = runs.flatMap(({ run }) => (run.status === 'running' ? t.unfinished(plain(run.name)) : []));
  const isCompared = runs.some(({ comparison }) => comparison);
  const checked = runs.map(({ run, unjudged = [] }) => ({ ...run, unjudged }));
  const judged = judgedMetrics(checked);
  const gaps = unjudgedLines(checked, judged, language).map((line) => plain(line));
  const { verdict } = messages(language).experiments;
  const well =
    gaps.length === 0
      ? t.none
      : judged.length === 0
        ? verdict.nothingJudged
        : verdict.wellIn(namesOf([...new Set(judged)], language));
  return [...(found.length > 0 ? found : [well]), ...gaps, ...unfinished, isCompared ? t.oneSeed : t.uncompared];
}

function steps({ runs, scope: { language } }: Setting): string[] {
  const t = messages(language).documents.review.next;
  const findings = runs.flatMap((one) => one.findings);
  const others = runs.flatMap(({ run, comparison, findings }) => {
    if (findings.some(({ kind }) => kind !== 'slowdown' && kind !== 'missing')) return [];
    if (run.status === 'running') return t.wait(run.name);
    if (!comparison) return t.compare(run.name);
    return (comparison.metrics[0]?.verdict === 'better' ? t.confirm : t.decide)(run.name);
  });
  return [...nextSteps(findings, language), ...others].map((step) => plain(step));
}
