import { toldApart } from '../conditions.ts';
import { figureOf } from '../figures.ts';
import { type RunData, Unreadable } from '../run.ts';
import { type Column, columnOf, type Role } from './columns.ts';
import { checkedName, RunBuilder, stateOf } from './run-builder.ts';
import { CurveBudget } from './series-builder.ts';

const MAX_RUNS = 2000;
const MAX_COLUMNS = 20_000;
const BLANK = /^(?:[-–—?/]*|n\.?\/?a\.?|#n\/a|none|null|无)$/i;
const TOTAL = /^(?:(?:grand |sub)?totals?|sum|average|avg|mean|合计|总计|平均值?)[:：]?$/i;
const SPLIT = /^(?:train(?:ing)?|val(?:id(?:ation)?)?|eval|test|dev)$/i;

/** Headings with their values. */
export type Row = [string, string][];
type Cell = { column: Column; value: string };
type Roles = Partial<Record<Role, { value: string; rank: number; column: Column }>>;

/** Turns the rows of any table or list of records into runs: long or wide, curves or results. */
export class Rows {
  /** The first value that should have been a number. */
  badValue: string | null = null;
  readonly #budget = new CurveBudget();
  readonly #columns = new Map<string, Column>();
  readonly #runs = new Map<string | null, RunBuilder>();
  /** Rows with no step. One alone is a run's results; several make a curve. */
  readonly #unplaced = new Map<RunBuilder, (() => void) | null>();
  readonly #latestSteps = new Map<string | null, number>();
  /** The latest row that had both a step and an epoch. */
  readonly #trained = new Map<string | null, { step: number; epoch: number; cells: Cell[] }>();
  readonly #stepped = new Set<RunBuilder>();
  /** For each name in the file, its runs by their conditions, and the run and position of its latest row. */
  readonly #variants = new Map<
    string | null,
    { keys: Map<string, string | null>; key: string | null; at: number | null }
  >();
  /** The file's own name for a run that is kept under another, since the name repeats. */
  readonly #givenNames = new Map<string | null, string | null>();

  run(name: string | null): RunBuilder {
    const run = this.#runs.get(name) ?? new RunBuilder(this.#budget);
    if (this.#runs.set(name && checkedName(name), run).size > MAX_RUNS)
      throw new Unreadable('too_many', String(MAX_RUNS));
    return run;
  }

  /** `owner` names the run where the row itself does not. `results` says that a row with no step is final. */
  add(row: Row, line: number, { owner = null, results = false }: { owner?: string | null; results?: boolean } = {}) {
    if (TOTAL.test(row.find(([, value]) => value !== '')?.[1] ?? '')) return;
    const cells = row.flatMap(([heading, value]) =>
      BLANK.test(value) ? [] : { column: this.#column(heading), value },
    );
    const roles = rolesOf(cells);
    const named = owner ?? roles.run?.value ?? null;
    const epoch = position(roles.epoch?.value);
    const own = this.#stepOf(named, position(roles.step?.value), epoch, cells);
    if (own !== null) this.#latestSteps.set(named, own);
    else if (roles.step) this.#complain(line, roles.step);
    // Among rows with steps, one with only an epoch belongs to the step before it.
    const step = own ?? (epoch === null ? null : (this.#latestSteps.get(named) ?? null));
    if (step === null && /\d/.test(roles.step?.value ?? '')) return;
    const at = step ?? epoch;
    if (roles.value) {
      const column: Column = { ...this.#column(roles.metric?.value ?? 'value'), run: null };
      const holds = column.holds === 'either' || !roles.metric ? 'metric' : column.holds;
      cells.push({ column: { ...column, holds }, value: roles.value.value });
    }
    const isResult = at === null && (results || named !== null);
    const variant = this.#variantOf(named, cells, at);
    const isWhole = isResult && !results && !roles.value && !roles.split;
    const run = this.run(isWhole ? this.#unused(variant, named) : variant);
    const split = /^(?:train|val|eval|test|dev)/i.test(roles.split?.value ?? '') ? `${roles.split?.value}_` : '';

    const metrics: [RunBuilder, string, string][] = [];
    for (const { column, value } of cells) {
      if (
        column.holds === 'nothing' ||
        column === roles.split?.column ||
        (column === roles.run?.column && owner === null)
      )
        continue;
      const target = column.run === null ? run : this.run(column.run);
      const figure = figureOf(value);
      // Among results, a whole number under an unknown heading is a year or a count.
      const isMetric = column.holds === 'metric' || (column.holds === 'either' && !(isResult && /^\d+$/.test(value)));
      if (isMetric && figure !== null) metrics.push([target, split + column.name, figure]);
      else if (column.holds === 'metric' && /^[-+#\d]|\d[.,]\d/.test(value)) this.#complain(line, { column, value });
      else target.param(column.name, value);
    }
    if (roles.status) run.state = stateOf(roles.status.value);
    if (metrics.length === 0) return;

    const conclude = (): void => {
      for (const [target, name, figure] of metrics) target.series(name).final = figure;
    };
    if (isResult || (at === null && this.#stepped.has(run))) return conclude();
    if (at === null) this.#unplaced.set(run, this.#unplaced.has(run) ? null : conclude);
    else this.#stepped.add(run);
    for (const [target, name, figure] of metrics) {
      target.series(name).add(figure, at);
      if (step === null && epoch !== null) target.axis = 'epoch';
    }
    const second = secondOf(roles.time?.value);
    if (at !== null && second !== null) run.clock(at, second);
  }

  build(format: RunData['format']): RunData[] {
    for (const conclude of this.#unplaced.values()) conclude?.();
    const runs = [...this.#runs]
      .filter(([, builder]) => builder.hasMetrics || builder.state === 'failed')
      .map(([name, builder]) =>
        builder.build(this.#givenNames.has(name) ? (this.#givenNames.get(name) ?? null) : name, format),
      );
    const isOneRow = ({ series }: RunData): boolean => series.every(({ points }) => points.length <= 1);
    // With one row for each of several runs, a step only says how long the run was.
    const areResults = runs.length > 1 && runs.every(isOneRow);
    return toldApart(runs).map((run) => {
      const isStated = isOneRow(run) && run.series.every(({ final }) => final !== null);
      return isStated || (areResults && run.state !== 'unfinished') ? asResults(run) : run;
    });
  }

  /** mmengine writes the epoch as the step of an evaluation, among rows of training that have both. */
  #stepOf(run: string | null, step: number | null, epoch: number | null, cells: Cell[]): number | null {
    if (step !== null && epoch !== null) this.#trained.set(run, { step, epoch, cells });
    const trained = epoch === null ? this.#trained.get(run) : undefined;
    if (!trained || step !== trained.epoch || step >= trained.step) return step;
    const isTraining = cells.some(
      ({ column }) => column.holds === 'metric' && trained.cells.some((cell) => cell.column === column),
    );
    return isTraining ? step : trained.step;
  }

  #complain(line: number, { column, value }: Cell): void {
    this.badValue ??= `${line}: ${column.name} = ${value.slice(0, 40)}`;
  }

  #column(heading: string): Column {
    const column = this.#columns.get(heading) ?? columnOf(heading);
    if (this.#columns.size < MAX_COLUMNS) this.#columns.set(heading, column);
    return column;
  }

  /** Rows of one name are of different runs where their data set, seed or fold differs. */
  #variantOf(name: string | null, cells: Cell[], at: number | null): string | null {
    let conditions = '';
    for (const { column, value } of cells) if (column.isCondition && !SPLIT.test(value)) conditions += `${value}\n`;
    const known = this.#variants.get(name);
    if (conditions === '') return known ? known.key : name;
    if (!known) {
      this.#variants.set(name, { keys: new Map([[conditions, name]]), key: name, at });
      return name;
    }
    // One training may go on under a new seed, as each episode of an agent does.
    const goesOn = at !== null && known.at !== null && at > known.at;
    if (!known.keys.has(conditions) && !goesOn) {
      const key = `${name ?? ''}\n${known.keys.size}`;
      known.keys.set(conditions, key);
      this.#givenNames.set(key, name);
    }
    if (known.keys.has(conditions)) known.key = known.keys.get(conditions) ?? null;
    known.at = at;
    return known.key;
  }

  /** Two rows of results under one name are two runs. */
  #unused(name: string | null, given: string | null): string | null {
    let unused = name;
    for (let copy = 2; this.#runs.has(unused) && !this.#stepped.has(this.run(unused)); copy++)
      unused = `${name} #${copy}`;
    if (unused !== name) this.#givenNames.set(unused, given);
    return unused;
  }
}

function asResults(run: RunData): RunData {
  const series = run.series.map(({ name, key, final, points }) => {
    return {
      name,
      key,
      final: final ?? points[0]?.value ?? null,
      points: [],
      lowest: null,
      highest: null,
      broke: null,
    };
  });
  return { ...run, series, state: run.state === 'unknown' ? 'finished' : run.state };
}

function rolesOf(cells: Cell[]): Roles {
  const roles: Roles = {};
  for (const { column, value } of cells) {
    const { role, rank, run } = column;
    // Some tables call the split the data set.
    if (column.isCondition && SPLIT.test(value)) roles.split ??= { value, rank: 1, column };
    if (role && !run && rank < (roles[role]?.rank ?? Number.POSITIVE_INFINITY)) roles[role] = { value, rank, column };
  }
  return roles;
}

/** "3/10" is the third. */
function position(text = ''): number | null {
  const value = text === '' ? Number.NaN : Number(text.replace(/\/\d+$/, ''));
  return Number.isFinite(value) ? value : null;
}

/** Seconds since 1970, from those, from milliseconds or from a date. A small number is a duration, not a time. */
function secondOf(text = ''): number | null {
  const value = /^\d{4}[-/]\d/.test(text) ? Date.parse(text) : Number(text);
  if (!(value > 1e9)) return null;
  return value > 1e11 ? value / 1000 : value;
}
