import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { SkillReport } from '../../core/skills/report.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';

interface CheckOptions {
  json?: boolean;
  strict?: boolean;
}

export function registerSkills(program: Command): void {
  program
    .command('skills')
    .description('work with SKILL.md folders')
    .command('check <dir>')
    .description('show which skills in a folder load, with their warnings, and which are skipped')
    .option('--json', 'print JSON')
    .option('--strict', 'exit with 1 if a skill is skipped or has a warning')
    .action(async (dir: string, { json, strict }: CheckOptions) => {
      await readdir(dir).catch((error: unknown) => {
        throw new SetupError(
          `cannot read the folder ${dir}. Name a skill's folder, or one above it: ${messageOf(error)}`,
        );
      });
      const { loadSkills } = await import('../../core/skills/load-skills.ts');
      const { reportOf } = await import('../../core/skills/report.ts');
      const report = reportOf(await loadSkills([{ path: resolve(dir) }]));
      console.log(json ? JSON.stringify(report, null, 2) : describe(report));
      const faulty = report.skipped.length > 0 || report.skills.some(({ warnings }) => warnings.length > 0);
      if (strict && faulty) process.exitCode = 1;
    });
}

function describe({ skills, skipped }: SkillReport): string {
  const warned = skills.filter(({ warnings }) => warnings.length > 0).length;
  const lines = [
    ...skills.flatMap(({ name, path, warnings }) => [
      `${warnings.length > 0 ? 'warning' : 'ok     '}  ${name}  ${path}`,
      ...warnings.map((warning) => `         ${warning}`),
    ]),
    ...skipped.flatMap(({ path, reason }) => [`skipped  ${path}`, `         ${reason}`]),
    `${skills.length} loaded, ${warned} with warnings, ${skipped.length} skipped.`,
  ];
  // A stranger's file must not send escape codes to the terminal.
  return lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n');
}
