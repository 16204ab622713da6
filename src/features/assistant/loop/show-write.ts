import {
  formatMoment,
  mayCall,
  needsApproval,
  type Part,
  type Reader,
  type ToolArguments,
  type ToolCall,
  ToolError,
} from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { showTodoWrite } from '../../todos/agent-calls.ts';
import type { Running } from './job.ts';
import { labelOf } from './make-calls.ts';

const SHORT_VALUE = 120;
const PAGES_COMPARED = 10;
const DIFF_MS = 200;
const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?::00(?:\.0+)?)?(?:Z|[+-]\d\d:\d\d)$/;

/** A write as its approver sees it. It shows all that the call will do. */
export interface ShownWrite {
  title: string;
  /** Each can be left out. With `list`, they are the items of that argument. */
  rows: { name: string; parts: Part[] }[];
  list?: string;
  /** A fingerprint of what it would replace. */
  basis?: string;
}

export async function showWrite(run: Running, call: ToolCall): Promise<ShownWrite> {
  const { task } = run;
  const ofTodos = await showTodoWrite(task, call);
  if (ofTodos) return ofTodos;
  const before = await contentBefore(run, call);
  const diff = before === null ? null : await diffOf(before, String(call.args.content));
  const { content: _inDiff, ...rest } = call.args;
  const parts: Part[] = diff ? [...fieldsOf(task, rest), { kind: 'code', text: diff }] : fieldsOf(task, call.args);
  return {
    title: call.tool,
    basis: before === null ? undefined : fingerprint(before),
    rows: [{ name: labelOf(call), parts }],
  };
}

/** A line for each short value, with times in the person's zone, and then each long one whole. */
function fieldsOf({ person, language, now }: Reader, args: ToolArguments): Part[] {
  const flat = (name: string, value: unknown): [string, string][] => {
    const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
    if (entries.length > 0)
      return entries.flatMap(([key, item]) =>
        flat(Array.isArray(value) ? `${name} ${Number(key) + 1}` : `${name}.${key}`, item),
      );
    if (typeof value !== 'string' || value === '') return [[name, JSON.stringify(value)]];
    return [
      [
        name,
        MOMENT.test(value) && !Number.isNaN(Date.parse(value))
          ? formatMoment(value, { zone: person.zone, language, now })
          : value,
      ],
    ];
  };
  // Plain text would show Slack's tokens as names and links, which are not what is sent.
  const { short = [], long = [] } = Object.groupBy(
    Object.entries(args).flatMap((entry) => flat(...entry)),
    ([, value]) => (value.length > SHORT_VALUE || /[\p{Cc}<]/u.test(value) ? 'long' : 'short'),
  );
  return [
    ...(short.length > 0
      ? [{ kind: 'text', text: short.map(([name, value]) => `${name}: ${value}`).join('\n') } as const]
      : []),
    ...long.flatMap(([name, text]): Part[] => [
      { kind: 'note', text: name },
      { kind: 'code', text },
    ]),
  ];
}

/** The file that the call writes. Null where that cannot be read whole, as when it is new. */
export async function contentBefore(
  { agents, task }: Running,
  { tool, args: { path } }: ToolCall,
): Promise<string | null> {
  const reader = agents.host.known('files.read');
  if (
    !/^files\.(?:over)?write$/.test(tool) ||
    !reader?.repeatable ||
    !mayCall(task.person, reader) ||
    needsApproval(reader, agents.toolRules())
  )
    return null;
  let before = '';
  for (let page = 1, pages = 1; page <= pages; page++) {
    const read = await task.call(reader.name, { path, page }, { quiet: true }).catch((error: unknown) => {
      if (error instanceof ToolError) return null;
      throw error;
    });
    pages = Number(read?.output?.pages);
    if (read?.output?.format !== 'text' || pages > PAGES_COMPARED) return null;
    before += read.output.text;
  }
  return before;
}

async function diffOf(before: string, content: string): Promise<string | null> {
  const { structuredPatch } = await import('diff');
  const hunks = structuredPatch('', '', before, content, '', '', { context: 2, timeout: DIFF_MS })?.hunks;
  return hunks?.map(({ newStart, lines }) => [`@@ ${newStart}`, ...lines].join('\n')).join('\n') || null;
}
