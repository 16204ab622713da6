export { MAX_IMPORT_BYTES, MAX_IMPORT_ROWS } from './limits.ts';
export { describeImportNote } from './notes.ts';
export { describeImportProblem } from './problems.ts';
export { readTodoFile } from './read-file.ts';
export { writeTodoCalendar } from './write-calendar.ts';
export { writeTodoCsv } from './write-csv.ts';
