import { type Db, defineWorkflow, type Part, runButton, type Screen, type Workflow } from '../../index.ts';
import { askedBy } from '../todos/assignments.ts';
import { assignmentItems } from '../todos/views/assignments.ts';
import { mentions, titles } from '../todos/views/describe.ts';
import { localized, messages } from './wording.ts';

const PAGE = 20;

type Params = { of?: string[]; offset?: number };

/** What the reader has asked of others, or of the people in `of`. */
export function assignedScreen(db: Db): Screen {
  const draw: Screen = async (reader, params) => {
    const { of, offset = 0 } = params as Params;
    const { assigned: t, button } = messages(reader.language);
    const holders = of && (await reader.peopleIn(of));
    const { rows, total } = await askedBy(db, reader, { holders, withEnded: true, offset, limit: PAGE });
    if (total === 0 && offset > 0) return draw(reader, { of });
    const text = holders ? t.onlyAsked(mentions(holders.slice(0, PAGE))) : total > 0 ? t.heading(total) : t.none;
    const page = (label: string, from: number) => runButton(label, 'todo.assigned', { of, offset: Math.max(0, from) });
    const paging = [
      ...(offset > 0 ? [page(button.previous, offset - PAGE)] : []),
      ...(offset + PAGE < total ? [page(button.next, offset + PAGE)] : []),
    ];
    const parts: Part[] = [
      { kind: 'text', text },
      ...(holders && total === 0 ? [{ kind: 'note' as const, text: t.noneOfThem }] : []),
      ...(await assignmentItems(db, reader, rows)),
      { kind: 'buttons', buttons: paging },
    ];
    const screen = { name: 'todo.assigned', params: { of, offset } };
    return { view: { summary: `${text} ${titles(rows)}`.trim(), parts }, screen };
  };
  return draw;
}

export function assigned(db: Db): Workflow {
  return defineWorkflow<Params>({
    name: 'todo.assigned',
    version: 1,
    title: localized((t) => t.assigned.title),
    risk: 'read',
    retry: { attempts: 3 },
    run: assignedScreen(db),
  });
}
