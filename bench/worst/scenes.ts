import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { visibleText } from '../../src/dev/sandbox/index.ts';
import { WORST_MESSAGES } from '../worst-messages.ts';
import { DRAFTS, docx, filled, PAGE_OF_TEXT, pdf, RESULTS, todoCsv } from './inputs.ts';
import type { Player, Scene, Stage } from './stage.ts';

/** Any answer but a card that shows progress. */
const ANSWERED = /^(?![\s\S]*Cancel\s*$)|\?/;
const TOO_MUCH = /too much memory/;
/** Thousands of pages are refused. */
const LAID_OUT = /\.pdf|Export it as Markdown/;
const REPORTED = /Write review|metrics between them/;

async function imports(person: Player, csv: Buffer): Promise<void> {
  await person.clicks(await person.sends('list.csv', csv, '', /Import 10,?000/), 'Approve', /Imported/);
}

async function newDraft(person: Player): Promise<number> {
  await person.says('remind me to report tomorrow at 10am', /Added/);
  return Number(/Draft (\d+)/.exec(visibleText(await person.says('weekly report', /Draft \d+, version/)))?.[1]);
}

async function rewrites(person: Player, draft: number, markdown: string): Promise<void> {
  const { version, message } = await person.calls('GET', `/drafts/${draft}`);
  if (!version) throw new Error(String(message));
  const edit = (): Promise<unknown> => person.calls('PATCH', `/drafts/${draft}`, { baseVersion: version, markdown });
  await person.answerTo(edit, new RegExp(`Draft ${draft}, version ${Number(version) + 1}`));
}

function reads(stage: Stage, name: string, content: Buffer | string, answer: RegExp): () => Promise<unknown> {
  writeFileSync(join(stage.files, name), content);
  return () => stage.newPerson().runs(`/errand tool files.read {"path": "${name}"}`, answer);
}

const messages: Scene = async (stage, measure) => {
  for (const [name, text] of Object.entries(WORST_MESSAGES)) {
    await measure(`message: ${name}`, () => stage.newPerson().says(text, ANSWERED));
  }
};

const todos: Scene = async (stage, measure) => {
  const [person, csv] = [stage.newPerson(), todoCsv()];
  await measure('import 10,000 to-dos, half of them repeating', () => imports(person, csv));
  await measure('export them as CSV', () => person.runs('/todo export', /\.csv/));
  await measure('export them as iCalendar', () => person.runs('/todo export ics', /\.ics/));
  await measure('delete them', async () =>
    person.clicks(await person.says('delete everything', /Delete .*\?/), 'Delete', /Deleted/),
  );
  await measure('undo that', () => person.runs('/todo undo', /Undone/));
  await measure('complete them', async () => {
    const answer = await person.says('mark everything done', /Done|10,?000.*\?/);
    if (!/Undo/.test(visibleText(answer))) await person.clicks(answer, 'Yes', /Done/);
  });
  await measure('back all that up', async () => (await stage.asBot('/local/export')).arrayBuffer());
  const commas = Buffer.from(filled(2e6, () => ',', 'Title,Due\nx').concat('y'));
  await measure('import one row of 2,000,000 cells', () => person.sends('wide.csv', commas, '', /Nothing was/));
};

const drafts: Scene = async (stage, measure) => {
  for (const [name, write] of Object.entries(DRAFTS)) {
    const [person, markdown] = [stage.newPerson(), write()];
    const draft = await newDraft(person);
    const reversed = `# Notes\n\n${markdown.split('\n').slice(2).reverse().join('\n')}!`;
    await measure(`draft of ${name}: save, check, preview`, () => rewrites(person, draft, markdown));
    await measure('  export as PDF', () => person.runs(`/errand drafts ${draft} export pdf`, LAID_OUT));
    await measure('  export as Word', () => person.runs(`/errand drafts ${draft} export word`, /\.docx/));
    await measure('  reverse its lines, and diff', async () => {
      await rewrites(person, draft, reversed);
      await person.runs(`/errand drafts ${draft} diff`, /from version 2/);
    });
  }
};

const documents: Scene = async (stage, measure) => {
  const text = filled(19.9e6, (at) => `Line ${at} of a log.\r\n`);
  await measure('read 20 MB of text', reads(stage, 'long.txt', text, /Line 1 of/));
  const gbk = Buffer.alloc(19.9e6, Buffer.from('d6dcb1a8d2d1cdeab3c90d0a', 'hex'));
  await measure('read 20 MB of GBK', reads(stage, 'gbk.txt', gbk, /周报已完成/));
  await measure('read a DOCX that unpacks to 50 MB of tags', reads(stage, 'long.docx', docx(50), /A few words/));
  const wordy = docx(199, 'Many words. '.repeat(500));
  await measure('read a DOCX of 199 MB of words', reads(stage, 'wordy.docx', wordy, /Many words/));
  await measure(
    'read a PDF of 500 pages and 20 MB',
    reads(stage, 'book.pdf', pdf(500, PAGE_OF_TEXT, 19.8e6), /A line/),
  );
  await measure(
    'read a PDF that unpacks to 500 MB',
    reads(stage, 'bomb.pdf', pdf(1, Buffer.alloc(5e8, ' ')), TOO_MUCH),
  );

  const html = filled(4.9e6, (at) => `<tr><td><a href="/${at}">row</a><td><b>x</b>`, '<html><table>');
  const site = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(html));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  const fetches = (): Promise<unknown> => stage.newPerson().runs(`/errand tool web.fetch {"url": "${url}"}`, /row/);
  await measure('read a page of 5 MB of tags', fetches).finally(() => site.close());
};

const experiments: Scene = async (stage, measure) => {
  const sizes = { 'train.log': 40, 'trainer_state.json': 49.9, 'curves.csv': 20, 'runs.csv': 8 };
  for (const [name, megabytes] of Object.entries(sizes)) {
    const content = Buffer.from(RESULTS[name]?.(megabytes) ?? '');
    await measure(`report on ${name}, ${Math.round(megabytes)} MB`, () =>
      stage.newPerson().sends(name, content, 'anything wrong in these experiments?', REPORTED),
    );
  }
};

const results: Scene = async (stage, measure) => {
  const calls = (tool: string) => (): Promise<unknown> =>
    stage.newPerson().runs(`/errand tool large.${tool}`, /\.\w{3,4}$/);
  await measure('a tool result of 9 MB of text', calls('text'));
  await measure('a tool result of 160,000 records', calls('records'));
  await measure('an image of 8.5 MB from a tool', calls('image'));
};

const crowd: Scene = async (stage, measure) => {
  const csv = todoCsv();
  const log = Buffer.from(RESULTS['train.log']?.(5) ?? '');
  const readers = [1, 2].map((at) => reads(stage, `book${at}.pdf`, pdf(100, PAGE_OF_TEXT, 19.8e6), /A line/));
  const writer = stage.newPerson();
  const draft = await newDraft(writer);
  await rewrites(writer, draft, DRAFTS.prose?.() ?? '');
  await measure('at once: 3 imports, 2 PDFs read, 1 written, a log', () =>
    Promise.all([
      ...[1, 2, 3].map(() => imports(stage.newPerson(), csv)),
      ...readers.map((read) => read()),
      writer.runs(`/errand drafts ${draft} export pdf`, /\.pdf/),
      stage.newPerson().sends('train.log', log, '', REPORTED),
    ]),
  );
};

export const SCENES = { messages, todos, drafts, documents, experiments, results, crowd };
export type SceneName = keyof typeof SCENES;
