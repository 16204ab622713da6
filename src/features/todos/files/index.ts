export { MAX_IMPORT_BYTES, MAX_IMPORT_ROWS } from './limits.ts';
export { describeImportProblem } from './problems.ts';
export { readTodoCsv } from './read-csv.ts';
export { writeTodoCalendar } from './write-calendar.ts';
export { writeTodoCsv } from './write-csv.ts';
