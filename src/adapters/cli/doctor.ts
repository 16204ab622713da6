import type { Command } from 'commander';
import { hideSecrets } from '../../lib/text/secrets.ts';
import type { Finding } from './checkup/finding.ts';
import { counted } from './progress.ts';

const MARKS = { ok: 'ok   ', warn: 'warn ', fail: 'FAIL ' };
const INDENT = ' '.repeat(7);

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check Node, the config, Slack, the models, each server and the database, and name each fix')
    .option('--json', 'print JSON')
    .option('--live [member]', "also send each kind of message to this member's DM, or the first admin's")
    .addHelpText(
      'after',
      '\nIt stores nothing, and sends each model one short request. It exits with 1 if a check fails.',
    )
    .action(async ({ json, live }: { json?: boolean; live?: string | true }) => {
      const findings: Finding[] = [];
      for await (const found of (await import('./checkup/index.ts')).checkUp(live)) {
        // A server chooses some of these words, and a terminal obeys control characters.
        const safe = (text: string): string => hideSecrets(text).replace(/[^\P{Cc}\n]/gu, ' ');
        const finding = { ...found, detail: safe(found.detail), fix: found.fix && safe(found.fix) };
        findings.push(finding);
        if (!json) console.log(lineOf(finding));
      }
      const count = (status: Finding['status']): number => findings.filter((found) => found.status === status).length;
      const summary = `\n${counted(count('fail'), 'problem')}, ${counted(count('warn'), 'warning')}.`;
      const last = json ? JSON.stringify({ ok: count('fail') === 0, findings }) : summary;
      // An extension may have left a timer running.
      process.stdout.write(`${last}\n`, () => process.exit(count('fail') > 0 ? 1 : 0));
    });
}

function lineOf({ check, status, detail, fix }: Finding): string {
  return `${MARKS[status]} ${check}: ${detail}${fix ? `\nFix: ${fix}` : ''}`.replaceAll('\n', `\n${INDENT}`);
}
