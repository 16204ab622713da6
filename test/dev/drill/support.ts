import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import type { Report } from '../../../src/dev/drill/report.ts';
import { launch } from '../../support/process.ts';

export const POSTGRES = process.env.ERRAND_TEST_DATABASE_URL;
export const RELEASE_CONFIG = 'test/dev/drill/fixtures/release.yaml';

/** Writes files into a folder that goes when the suite ends. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'errand drill-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}

/** `preloads` are fixtures, which the drill's bots load too. They substitute modules, so the drill runs from source. */
export async function drill(args: string[], env: Record<string, string> = {}, preloads: string[] = []) {
  const imports = ['from-template', ...preloads].flatMap((name) => [
    '--import',
    `./test/dev/drill/fixtures/${name}.ts`,
  ]);
  const run = launch([...imports, 'src/adapters/cli/main.ts', 'drill', ...args], {
    DATABASE_TEMPLATE: process.env.ERRAND_TEST_TEMPLATE,
    ...env,
  });
  const code = await run.exited;
  const output = run.output();
  return {
    code,
    output,
    get report(): Report {
      const line = /^\{"seed".*/m.exec(output)?.[0];
      if (!line) throw new Error(`The drill ended with ${code} and no report:\n${output}`);
      return JSON.parse(line);
    },
  };
}
