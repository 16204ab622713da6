import type { Command } from 'commander';
import { onStoredData } from './backup.ts';
import type { EraseFlags } from './erase-person.ts';

export function registerErase(program: Command): void {
  onStoredData(program.command('erase'))
    .description("erase one person's data, for good; the bot may be running")
    .argument('<person>', 'their Slack member id')
    .option('--yes', 'do not ask first')
    .option('--dry-run', 'only show what would go')
    .action(async (person: string, flags: EraseFlags) => (await import('./erase-person.ts')).erase(person, flags));
}
