import { mapGivingWay } from '../../../lib/async/give-way.ts';
import { isValidRule } from '../../../lib/time/recurrence.ts';
import { splitTags } from './cells.ts';
import type { Notes } from './notes.ts';
import type { Row } from './row.ts';
import type { Table } from './table.ts';
import { type Item, todoistItems } from './todoist.ts';

/** Where an app puts what the person has put nowhere. */
const NO_LIST = /^(inbox|收集箱|untitled section|\(no section\))$/i;
const LABEL_COLOUR = /\((?:[a-z]+_)?(?:green|yellow|orange|red|purple|blue|sky|lime|pink|black|null)(?:_[a-z]+)?\)$/;

/** The to-dos among a table's rows, put right for the habits of the app that exported them. */
export async function itemsOf({ app, rows }: Table, notes: Notes): Promise<Item[]> {
  if (app === 'todoist') return todoistItems(rows);
  const items = await mapGivingWay(rows, (row): Item | null => {
    const title = row.text('title').value;
    // These apps let a task have no name, and a person cannot be expected to mend a backup.
    if (app && !title) {
      notes.add('untitled', { column: '', value: String(row.number) });
      return null;
    }
    if (app === 'ticktick') mendTickTick(row, notes);
    if (app === 'trello') {
      const labels = splitTags(row.text('tags').value).map((label) => label.replace(LABEL_COLOUR, ''));
      row.replace('tags', labels.join(','));
    }
    const list = row.text('list').value.slice(0, 100);
    return { row, title, tags: NO_LIST.test(list) ? [] : [list.replace(/[,;|，；、:：]/g, ' ')], notes: [] };
  });
  return items.filter((item) => item !== null);
}

/** TickTick adds parts of its own to a rule, and has lunar and hand-picked repeats, which are no rules at all. */
function mendTickTick(row: Row, notes: Notes): void {
  const repeat = row.filled('repeat');
  if (!repeat) return;
  const parts = repeat.value.replace(/^RRULE:/, '').split(';');
  const own = parts.filter((part) => part.startsWith('TT_'));
  const standard = parts.filter((part) => part && !part.startsWith('TT_'));
  const isWeekdays =
    own.some((part) => /^TT_SKIP=.*WEEKEND/.test(part)) &&
    standard.includes('FREQ=DAILY') &&
    !standard.some((part) => /^BYDAY|^INTERVAL=(?!1$)/.test(part));
  const rule = isWeekdays
    ? `${standard.join(';').replace('DAILY', 'WEEKLY')};BYDAY=MO,TU,WE,TH,FR`
    : standard.join(';');
  const isKept = isValidRule(rule) && Boolean(row.filled('due') ?? row.filled('deadline'));
  const lost = isKept ? own.filter((part) => !(isWeekdays && part === 'TT_SKIP=WEEKEND')) : [repeat.value];
  for (const value of lost)
    notes.add('not_kept', { ...repeat, value: isWeekdays ? value.replace(/,?WEEKEND,?/, '') : value });
  row.replace('repeat', isKept ? rule : '');
}
