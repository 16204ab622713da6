import { giveWay } from '../../../lib/async/give-way.ts';
import { Unreadable } from './problems.ts';
import type { Row } from './row.ts';

/** A row that is a to-do, with what the rows around it add. */
export interface Item {
  row: Row;
  title: string;
  tags: string[];
  /** Paragraphs to follow its description. */
  notes: string[];
}

const LINK_OR_LABEL = /<[^<>]*>|(?:^|\s)@(\S+)/g;
const MARKDOWN_LINK = /\[([^[\]<>|]+)\]\((https?:\/\/(?:[^\s()<>|]|\([^\s()<>|]*\))+)\)/g;

export function checkRowType(row: Row): void {
  const type = row.text('rowType');
  if (!/^(task|section|note|project_note|meta|)$/i.test(type.value))
    throw new Unreadable({ kind: 'bad_row_type', ...type });
}

/** A section becomes a tag of the tasks below it, and a note joins the task above it. */
export async function todoistItems(rows: Row[]): Promise<Item[]> {
  const items: Item[] = [];
  let section = '';
  let current: Item | null = null;
  for (const row of rows) {
    await giveWay();
    const content = row.text('title').value;
    const type = row.text('rowType').value.toLowerCase();
    if (type === 'section') {
      section = content;
      current = null;
    } else if (type === 'note') {
      current?.notes.push(content);
    } else if (type !== 'meta' && type !== 'project_note' && (type || content)) {
      current = taskOf(row, content, section);
      items.push(current);
    }
  }
  return items;
}

function taskOf(row: Row, content: string, section: string): Item {
  const linked = content.replace(/^\* /, '').replace(MARKDOWN_LINK, '<$2|$1>');
  const labels: string[] = [];
  // Links are matched too, only so that an "@name" in a link's text is left alone.
  const title = linked.replace(LINK_OR_LABEL, (whole: string, label: string | undefined): string => {
    if (label === undefined) return whole;
    labels.push(label);
    return '';
  });
  // Errand has one date for a to-do, so a deadline beside a date is kept in words.
  const deadline = row.filled('due') && row.filled('deadline');
  return {
    row,
    title: title.trim() || linked,
    tags: [...labels, section.replace(/[,;|，；、:：]/g, ' ')],
    notes: deadline ? [`${deadline.column.toUpperCase()}: ${deadline.value}`] : [],
  };
}
