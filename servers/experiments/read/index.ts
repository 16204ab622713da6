import { messageOf } from '../../../src/lib/errors.ts';
import { ORDER } from '../conditions.ts';
import type { ReadProblem } from '../contract/experiment.ts';
import { EVENT_FILE } from '../contract/tools.ts';
import { type Found, type RunData, Unreadable } from '../run.ts';
import { layoutOf, readCsv } from './csv.ts';
import { readEvents } from './events.ts';
import { readJsonLines } from './json.ts';
import { readJson } from './json-file.ts';
import { parseKeepingDigits } from './json-values.ts';
import { readLog } from './log.ts';
import { Rows } from './rows.ts';
import { MAX_METRICS } from './run-builder.ts';
import { type Bytes, openText } from './text.ts';

/** The runs in one file. What is wrong with the file is among the problems, and is never thrown. */
export async function readRuns(source: string, bytes: Bytes): Promise<Found<RunData>> {
  const rows = new Rows();
  const arriving = bytes[Symbol.asyncIterator]();
  try {
    if (/\.xls[xm]$/i.test(source)) {
      const { readWorkbook } = await import('./workbook.ts');
      const { runs, problems } = await readWorkbook(source, { [Symbol.asyncIterator]: () => arriving });
      return { runs: unnamedIfAlone(runs), problems };
    }
    const events = EVENT_FILE.test(source) ? await readEvents(arriving) : null;
    const runs = events?.runs ?? (await readByKind(source, arriving, rows));
    if (runs.length === 0)
      throw rows.badValue ? new Unreadable('bad_value', rows.badValue) : new Unreadable('no_metrics');
    const problems: ReadProblem[] = rows.badValue ? [{ source, code: 'bad_value', detail: rows.badValue }] : [];
    if (events && events.damage !== null) problems.push({ source, code: 'damaged', detail: String(events.damage) });
    if (runs.some(({ isCut }) => isCut)) problems.push({ source, code: 'more_metrics', detail: String(MAX_METRICS) });
    const starts = runs.filter(({ format, conditions }) => format === 'log' && conditions?.[ORDER]).length;
    if (starts > 0) problems.push({ source, code: 'several_starts', detail: String(starts) });
    return { runs: unnamedIfAlone(runs), problems };
  } catch (error) {
    return { runs: [], problems: [problemOf(source, error)] };
  } finally {
    // A file that is given up half way must not stay open.
    await arriving.return?.();
  }
}

/** A file that holds one run is named by its path. The name inside it still finds the run. */
function unnamedIfAlone(runs: RunData[]): RunData[] {
  const [run, another] = runs;
  return run?.name && !another ? [{ ...run, name: null, aliases: [run.name, ...run.aliases] }] : runs;
}

export function problemOf(source: string, error: unknown): ReadProblem {
  if (error instanceof Unreadable) return { source, code: error.code, detail: error.message };
  // The code alone, because the message holds the full path.
  return { source, code: 'unreadable', detail: (error as NodeJS.ErrnoException).code ?? messageOf(error) };
}

/** The content decides: JSON Lines are often called .json or .log, and a table .txt. */
async function readByKind(source: string, bytes: AsyncIterator<Uint8Array>, rows: Rows): Promise<RunData[]> {
  const { head, chunks } = await openText(bytes);
  const [first = '', second = ''] = head.trimStart().split(/[\r\n]+/, 2);
  const isLines = /\.(?:jsonl|ndjson)$/i.test(source);
  if (isRecord(first) && (isLines || second.trimStart().startsWith('{'))) return readJsonLines(chunks, rows);
  if (/\.json$/i.test(source) || (/^\s*(?:\[\s*)?\{\s*"/.test(head) && !/\.(?:log|out)$/i.test(source)))
    return readJson(chunks, rows);
  if (isLines) return readJsonLines(chunks, rows);

  const isTable = /\.[ct]sv$/i.test(source);
  const layout = isTable || /^[^\d:=]+[,;\t][^:=]+$/.test(first) ? await layoutOf(head) : null;
  if (isTable && !layout)
    throw new Unreadable(/\d/.test(head) && !/[a-z]{3}/i.test(first) ? 'no_header' : 'no_metrics');
  if (!layout || (!isTable && /[:=]\s*\d/.test(second))) return readLog(chunks, source, head);
  await readCsv(chunks, layout, rows);
  return rows.build('table');
}

function isRecord(line: string): boolean {
  try {
    return line.startsWith('{') && parseKeepingDigits(line) !== null;
  } catch {
    return false;
  }
}
