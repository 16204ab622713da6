import { createInterface } from 'node:readline/promises';
import { APPROVE, REJECT } from '../../../core/types/ask.ts';
import type { FormValues } from '../../../core/types/view.ts';
import type { Decision } from '../../http/api/approvals.ts';
import type { ApiApproval, ApiField } from '../../http/api/shapes.ts';
import { oneLine, type Screen } from './terminal.ts';

const FORMATS: Partial<Record<ApiField['kind'], string>> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  checkboxes: 'any of them, with commas between',
};

type Option = { value: string; label: string };
type ReadLine = (prompt: string) => Promise<string>;

/** Null if the person ends the input, or `signal` is aborted. An empty line never chooses anything. */
export async function promptFor(screen: Screen, approval: ApiApproval, signal: AbortSignal): Promise<Decision | null> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, historySize: 0 });
  const closed = new AbortController();
  lines.once('close', () => closed.abort());
  // While a line is being read, Ctrl-C is a key and not a signal.
  lines.on('SIGINT', () => process.emit('SIGINT'));
  const over = AbortSignal.any([signal, closed.signal]);
  try {
    return await choose(screen, approval, async (prompt) => (await lines.question(prompt, { signal: over })).trim());
  } catch (error) {
    if (over.aborted) return null;
    throw error;
  } finally {
    lines.close();
  }
}

async function choose(screen: Screen, { choices, acceptsText }: ApiApproval, read: ReadLine): Promise<Decision> {
  // To-dos are offered by their own numbers, which a second numbering would be taken for.
  const marks = choices.map((_choice, index) => (index < 26 ? String.fromCharCode(97 + index) : `x${index}`));
  for (const [index, { label }] of choices.entries()) screen.print(`  ${marks[index]}) ${oneLine(label)}`);
  for (;;) {
    const said = await read(acceptsText ? 'Choose a letter, or type an answer: ' : 'Choose a letter: ');
    const choice =
      choices[marks.indexOf(said.toLowerCase())] ??
      named(choices, said) ??
      (acceptsText ? null : yesOrNo(choices, said));
    if (choice) return { choice: choice.value, values: choice.fields && (await fill(screen, choice.fields, read)) };
    if (acceptsText && said) return { text: said };
  }
}

function named<Kind extends Option>(options: Kind[], said: string): Kind | undefined {
  const same = (text: string): boolean => said !== '' && text.toLowerCase() === said.toLowerCase();
  return options.find(({ label }) => same(label)) ?? options.find(({ value }) => same(value));
}

function yesOrNo<Kind extends Option>(choices: Kind[], said: string): Kind | undefined {
  const meant = /^y(?:es)?$/i.test(said) ? APPROVE : /^no?$/i.test(said) ? REJECT : null;
  return choices.find(({ value }) => value === meant);
}

/** A field left empty keeps its value. The bot checks the rest. */
async function fill(screen: Screen, fields: ApiField[], read: ReadLine): Promise<FormValues> {
  const values: FormValues = {};
  for (const { name, label, kind, hint, optional, value, options = [] } of fields) {
    const notes = [hint, options.map((option) => option.label).join(', '), FORMATS[kind], optional && 'optional'];
    if (notes.some(Boolean)) screen.print(`  (${oneLine(notes.filter(Boolean).join('; '))})`);
    const said = await read(oneLine(`${label}${value?.length ? ` [${value}]` : ''}: `));
    const valueFor = (word: string): string => named(options, word.trim())?.value ?? word;
    if (said) values[name] = kind === 'checkboxes' ? said.split(/[,，]/).map(valueFor) : valueFor(said);
  }
  return values;
}
