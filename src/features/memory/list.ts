import { z } from 'zod';
import {
  type Button,
  type Db,
  defineWorkflow,
  type Part,
  type Reader,
  type Result,
  type Screen,
  textView,
  type Workflow,
} from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { factRow, forgetButton } from './describe.ts';
import { keywordsOf } from './language.ts';
import { channelOf, factsOf } from './store.ts';
import { localized, messages } from './wording.ts';

const PAGE = 20;
/** Each row has its own Forget button, so these all come to a search. */
const VERB = /^(?:list|show|all|clear|search|find|forget|delete)(?:\s+|$)/i;

const shown = z.object({ words: z.string(), page: z.number(), channel: z.string().nullable() });
const input = z.object({ text: z.string().default(''), page: z.int().min(0).default(0) });

async function draw(db: Db, reader: Reader, params: z.output<typeof shown>): Promise<Result> {
  const { memory: t, button } = messages(reader.language);
  const { words, channel } = params;
  const asker = { person: reader.person, origin: { channel, direct: false } };
  const facts = await factsOf(db, asker, words ? { search: keywordsOf(words), matching: 'any' } : {});
  const screen = { name: 'memory', params };
  if (facts.length === 0) return { view: textView(words ? t.noMatch(words) : t.none), screen };

  const last = Math.ceil(facts.length / PAGE) - 1;
  const page = Math.min(params.page, last);
  const rows = facts.slice(page * PAGE, (page + 1) * PAGE);
  const turn = (label: string, to: number): Button[] =>
    to < 0 || to > last ? [] : [{ label, action: { kind: 'run', name: 'memory', input: { text: words, page: to } } }];
  const buttons = [...turn(button.previous, page - 1), ...turn(button.next, page + 1)];
  const summary = t.page(page * PAGE + 1, page * PAGE + rows.length, facts.length);
  const parts: Part[] = [
    { kind: 'text', text: summary, strong: true },
    ...rows.map((fact) => ({ ...factRow(reader, fact), buttons: [forgetButton(reader, fact)] })),
    ...(buttons.length > 0 ? [{ kind: 'buttons', buttons } as const] : []),
    { kind: 'note', text: t.hint },
  ];
  return { view: { summary, parts }, screen };
}

export function memoryScreen(db: Db): Screen {
  return (reader, params) => draw(db, reader, shown.parse(params));
}

export function list(db: Db): Workflow {
  return defineWorkflow<z.output<typeof input>>({
    name: 'memory',
    version: 1,
    command: 'memory',
    title: localized((t) => t.memory.title.list),
    risk: 'read',
    input,
    start: 'read',
    label: localized((t) => t.step.read),
    async run(task, { text, page }) {
      const words = decodeSlackText(text).trim().replace(VERB, '');
      return draw(db, task, { words, page, channel: channelOf(task) });
    },
  });
}
