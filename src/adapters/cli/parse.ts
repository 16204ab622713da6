import { once } from 'node:events';
import type { Command } from 'commander';
import { messageOf } from '../../lib/errors.ts';
import type { Summary } from './parse-summary.ts';

interface ParseOptions {
  jsonl?: boolean;
  now?: string;
  tz?: string;
  locale?: string;
}

type Answer = Summary | { error: string };

async function answer(input: unknown, { now, tz, locale }: ParseOptions): Promise<Answer> {
  const { contextOf, summarise, summaryInput } = await import('./parse-summary.ts');
  const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
  const parsed = summaryInput.safeParse(isObject ? { now, tz, locale, ...input } : input);
  if (parsed.success) return summarise(parsed.data.text, contextOf(parsed.data));
  const causes = parsed.error.issues.map(
    ({ path, message }) => `${path.length ? `"${path.join('.')}"` : 'The line'} ${message}`,
  );
  return { error: `${causes.join('; ')}.` };
}

async function answerLine(line: string, options: ParseOptions): Promise<Answer> {
  let input: unknown;
  try {
    input = JSON.parse(line.replace(/^\ufeff/, ''));
  } catch (error) {
    return { error: line.trim() === '' ? 'The line is empty.' : `The line is not JSON: ${messageOf(error)}` };
  }
  return answer(input, options);
}

/** Splits at line feeds only: readline also splits at U+2028, which a JSON string may hold. */
async function* linesOf(stream: NodeJS.ReadStream): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const lines = String(chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

async function print(result: Answer): Promise<void> {
  if (!process.stdout.write(`${JSON.stringify(result)}\n`)) await once(process.stdout, 'drain');
}

export function registerParse(program: Command): void {
  program
    .command('parse')
    .description('show how the rules read a message')
    .argument('[text...]', 'the message')
    .option('--jsonl', 'read lines of {text, now, tz} from standard input, and answer each with one line')
    .option('--now <time>', 'the local time, such as 2026-03-02T09:30:00 (default: the present)')
    .option('--tz <zone>', "an IANA time zone (default: this machine's, or UTC with --jsonl)")
    .option('--locale <locale>', 'such as en-GB; it decides whether 3/4 is in March or April')
    .action(async (words: string[], options: ParseOptions, command: Command) => {
      if (words.length > 0 === Boolean(options.jsonl)) command.error('error: give either a message or --jsonl');
      if (options.jsonl) {
        for await (const line of linesOf(process.stdin)) await print(await answerLine(line, options));
        return;
      }
      const tz = options.tz ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
      const result = await answer({ text: words.join(' ') }, { ...options, tz });
      if ('error' in result) command.error(`error: ${result.error}`);
      await print(result);
    });
}
