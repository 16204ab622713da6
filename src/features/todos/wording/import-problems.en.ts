import { figure } from '../../../lib/text/numbers.ts';
/** `row` is the number that a spreadsheet shows, and `column` the header as the file spells it. */
export interface ImportCell {
  row: number;
  column: string;
  value: string;
}

interface ProblemDetails {
  too_large: { limitBytes: number };
  too_many_rows: { limit: number };
  not_csv: { format: 'spreadsheet' | 'zip' | 'pdf' | 'calendar' | 'other' };
  large_workbook: { limitBytes: number };
  encrypted_workbook: unknown;
  damaged_workbook: unknown;
  not_calculated: ImportCell;
  bad_formula: ImportCell;
  no_todos: unknown;
  no_header: { row: number; value: string };
  bad_encoding: { row: number };
  unclosed_quote: { row: number };
  extra_cells: { row: number; value: string };
  duplicate_column: { row: number; column: string };
  missing_title: { row: number; column: string };
  too_long: ImportCell & { limit: number };
  bad_date: ImportCell;
  ambiguous_date: ImportCell & { readings: string[] };
  bad_time: ImportCell;
  bad_zone: ImportCell;
  bad_repeat: ImportCell;
  needs_date: ImportCell;
  bad_priority: ImportCell;
  bad_status: ImportCell;
  bad_link: ImportCell;
  bad_row_type: ImportCell;
}

export type ImportProblemKind = keyof ProblemDetails;
export type ImportProblem<Kind extends ImportProblemKind = ImportProblemKind> = {
  [Each in Kind]: { kind: Each; sheet?: string } & ProblemDetails[Each];
}[Kind];
export type ImportProblemCatalogue = { [Kind in ImportProblemKind]: (problem: ImportProblem<Kind>) => string };

const NOT_CSV: Record<ImportProblem<'not_csv'>['format'], string> = {
  spreadsheet: 'Of workbooks I read only .xlsx files, and not .xls or .ods. Save this one as .xlsx or "CSV UTF-8".',
  zip: 'This is a ZIP archive, not a CSV file. Unpack it and upload one CSV file at a time.',
  pdf: 'This is a PDF, not a CSV file. Export the list as CSV and upload that.',
  calendar: 'This is an iCalendar file, and I import only CSV and .xlsx. Export the list as CSV and upload that.',
  other: 'This is not a CSV file. Save the list as "CSV UTF-8" and upload that.',
};

const at = ({ row, column }: { row: number; column: string }): string => `Row ${row}, column "${column}"`;

export const onSheetEn = (sheet: string, problem: string): string => `Sheet "${sheet}": ${problem}`;

export const importProblemsEn: ImportProblemCatalogue = {
  too_large: ({ limitBytes }) =>
    `The file is over the limit of ${limitBytes / 2 ** 20} MB. Split it into smaller files.`,
  too_many_rows: ({ limit }) => `The file is over the limit of ${figure(limit)} rows. Split it into smaller files.`,
  not_csv: ({ format }) => NOT_CSV[format],
  large_workbook: ({ limitBytes }) =>
    `The file holds too much: the limit is ${limitBytes / 2 ** 20} MB unpacked. Copy the list into a new workbook.`,
  encrypted_workbook: () => 'The file has a password. Save a copy without one, and upload that.',
  damaged_workbook: () => 'The file is damaged or cut short. Open the workbook, save it again, and upload that.',
  not_calculated: (cell) =>
    `${at(cell)}: the formula has no saved value. Open the workbook in a spreadsheet and save it.`,
  bad_formula: (cell) => `${at(cell)}: the formula gives ${cell.value}. Correct it, or empty the cell.`,
  no_todos: () => 'The file has no to-dos. It needs a header such as "Title,Due", then one to-do in each row.',
  no_header: ({ row, value }) =>
    `I found no column of titles: row ${row} reads "${value}". Put a header above the to-dos, with one column named "Title".`,
  bad_encoding: ({ row }) => `Row ${row} has characters that I cannot read. Retype them and save as "CSV UTF-8".`,
  unclosed_quote: ({ row }) => `Row ${row} opens a quotation mark and does not close it. Close it or remove it.`,
  extra_cells: ({ row, value }) =>
    `Row ${row} has more cells than the header: "${value}" is left over. Name its column, or put quotes around text that contains the separator.`,
  duplicate_column: ({ row, column }) => `Row ${row} has two columns named "${column}". Remove or rename one.`,
  missing_title: (cell) => `${at(cell)}: the title is empty. Fill it in or delete the row.`,
  too_long: (cell) => `${at(cell)}: "${cell.value}" is longer than ${figure(cell.limit)} characters. Shorten it.`,
  bad_date: (cell) =>
    `${at(cell)}: I cannot read "${cell.value}" as a date. Write it as 2027-01-31 or 2027-01-31 15:00.`,
  ambiguous_date: (cell) =>
    `${at(cell)}: "${cell.value}" could be ${cell.readings.join(' or ')}. Write the one you mean, with the year first.`,
  bad_time: (cell) => `${at(cell)}: I cannot read "${cell.value}" as a time of day. Write it as 15:00.`,
  bad_zone: (cell) => `${at(cell)}: "${cell.value}" is not a time zone that I know. Use a name such as Europe/London.`,
  bad_repeat: (cell) =>
    `${at(cell)}: I cannot keep the repeat "${cell.value}". Write it as "every Monday" or FREQ=WEEKLY;BYDAY=MO.`,
  needs_date: (cell) => `${at(cell)}: "${cell.value}" needs a due date. Add one to the row, or empty this cell.`,
  bad_priority: (cell) => `${at(cell)}: "${cell.value}" is not a priority. Use high, medium or low.`,
  bad_status: (cell) => `${at(cell)}: "${cell.value}" is not a status. Use open, done or archived.`,
  bad_link: (cell) => `${at(cell)}: "${cell.value}" is not a web address. Start it with https://, or empty the cell.`,
  bad_row_type: (cell) => `${at(cell)}: "${cell.value}" is not a kind of Todoist row. Use task, section or note.`,
};
