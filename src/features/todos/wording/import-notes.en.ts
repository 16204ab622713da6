export interface ImportNote {
  kind:
    | 'scale'
    | 'date_order'
    | 'unknown_status'
    | 'finished_list'
    | 'range'
    | 'not_kept'
    | 'untitled'
    | 'sheets_read'
    | 'sheets_left';
  column: string;
  /** Each as the file has it, with how it was read where that needs saying. */
  values: [value: string, reading: string][];
  hasMore: boolean;
}

export type ImportNoteCatalogue = Record<ImportNote['kind'], (note: ImportNote) => string>;

const list = ({ values, hasMore }: ImportNote, write = (value: string, _reading: string) => `"${value}"`): string =>
  values.map(([value, reading]) => write(value, reading)).join(', ') + (hasMore ? ', …' : '');
const readings = (note: ImportNote): string =>
  list({ ...note, values: note.values.toSorted() }, (value, reading) => `${value} as ${reading}`);

export const importNotesEn: ImportNoteCatalogue = {
  scale: (note) =>
    `The scale of "${note.column}" is a guess: I read ${readings(note)}. If that is wrong, write words in that column.`,
  date_order: ({ column, values: [[value, day] = ['', '']] }) =>
    `The order of day and month in "${column}" follows your Slack language: I read ${value} as ${day}.`,
  unknown_status: (note) => `Statuses that I do not know will be open: ${list(note)}.`,
  finished_list: (note) => `Cards in ${list(note)} will be done.`,
  range: (note) => `A range in "${note.column}" will be due at its end: ${list(note)}.`,
  not_kept: (note) => `From "${note.column}" I cannot keep ${list(note)}.`,
  untitled: (note) => `Rows with no title will be left out: ${list(note, (row) => row)}.`,
  sheets_read: (note) => `Sheets read: ${list(note, (name, count) => `"${name}" (${count})`)}.`,
  sheets_left: (note) => `Sheets that are hidden or hold no list will be left out: ${list(note)}.`,
};
