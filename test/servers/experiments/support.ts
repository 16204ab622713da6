import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, expect } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { RunSummary } from '../../../servers/experiments/contract/experiment.ts';
import type {
  ExperimentInput,
  ExperimentOutput,
  ExperimentToolName,
} from '../../../servers/experiments/contract/tools.ts';
import { build } from '../../../servers/experiments/index.ts';
import { checkConfig } from '../../../src/wiring/config.ts';

export const NOW = '2026-10-19T12:00:00Z';
export const JUST_NOW = '2026-10-19T11:50:00Z';

const scratch = mkdtempSync(join(tmpdir(), 'errand-runs-'));
afterAll(() => rmSync(scratch, { recursive: true }));

export type Files = Record<string, string | Buffer>;

export function save(folder: string, files: Files, modified = JUST_NOW): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    utimesSync(join(folder, path), new Date(modified), new Date(modified));
  }
  return folder;
}

export function folderOf(files: Files, modified = JUST_NOW): string {
  return save(mkdtempSync(join(scratch, 'runs-')), files, modified);
}

/** A real MCP session with the server, as it runs for another host. */
export async function connect(experiments: object) {
  const config = checkConfig({ experiments }, resolve('errand.yaml'));
  const { server } = build({ config, home: '', clock: { now: () => new Date(NOW) }, bot: null });
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([server.connect(serverSide), client.connect(clientSide)]);
  return async <Name extends ExperimentToolName>(name: Name, args: ExperimentInput<Name>) => {
    const result = await client.callTool({ name, arguments: args });
    if (result.isError) throw new Error((result.content as { text: string }[])[0]?.text);
    return result.structuredContent as ExperimentOutput<Name>;
  };
}

export function serving(files: Files, settings: object = {}) {
  return connect({ sources: [{ type: 'files', path: folderOf(files) }], ...settings });
}

export async function reportOn(files: Files, settings: object = {}) {
  return (await serving(files, settings))('report', {});
}

/** A table with a row for each value, from step 1 on. */
export function curve(metric: string, values: (number | string)[]): string {
  return `step,${metric}\n${values.map((value, index) => `${index + 1},${value}\n`).join('')}`;
}

/** Each metric as "final best@step last@step". */
export function brief({ metrics }: Pick<RunSummary, 'metrics'>): Record<string, string> {
  const at = (point: { value: string; step: number } | null) => (point ? `${point.value}@${point.step}` : '-');
  return Object.fromEntries(
    metrics.map(({ name, final, best, last }) => [name, `${final ?? '-'} ${at(best)} ${at(last)}`]),
  );
}

/** The metrics of each run, from files that must all be readable. */
export async function read(files: Files) {
  const { runs, problems } = await reportOn(files);
  expect(problems).toEqual([]);
  return Object.fromEntries(runs.map((run) => [run.name, brief(run)]));
}
