import { isRecord } from '../../../lib/record.ts';
import { MAX_PARSED_LENGTH } from '../mcp/result.ts';

const MAX_COLUMNS = 10;
const MAX_OWN_PIECES = 4;
const STREAMS = ['stdout', 'stderr'];
const CLEAN_EXIT: Record<string, unknown> = {
  succeeded: true,
  exitCode: 0,
  signal: null,
  stdout: '',
  stderr: '',
  truncated: false,
};
/** The names under which servers wrap a result that is no object. */
const WRAPPERS = ['content', 'result'];

/** One block of a result, with the name of the member that it was. */
export type Piece = { name: string | null } & (
  | { kind: 'text'; value: string }
  | { kind: 'json'; value: unknown }
  | { kind: 'table'; value: unknown; rows: string[][] }
);

/** The object or list that a text holds. A long one, or one with a number that parsing would round, stays text. */
export function readJson(text: string): object | null {
  if (text.length > MAX_PARSED_LENGTH || !/^\s*[[{]/.test(text) || /[:[,]\s*-?\d{16}/.test(text)) return null;
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Takes out of a value what JSON shows badly: logs, texts of several lines, and lists of like records. */
export function piecesOf(value: unknown): Piece[] {
  if (typeof value === 'string') return value === '' ? [] : [{ kind: 'text', name: null, value }];
  if (!isRecord(value)) return [ownPiece(null, value) ?? { kind: 'json', name: null, value }];
  // The database sorts members by name, which would put stderr first.
  const entries = withoutRoutine(value).sort(([a], [b]) => Number(a === 'stderr') - Number(b === 'stderr'));
  if (entries.length === 0 && isCommand(value)) return [];
  const [only] = entries;
  if (only && entries.length === 1 && WRAPPERS.includes(only[0])) {
    return piecesOf(typeof only[1] === 'string' ? (readJson(only[1]) ?? only[1]) : only[1]);
  }
  const own = entries.flatMap(([name, member]) => ownPiece(name, member) ?? []).slice(0, MAX_OWN_PIECES);
  const rest = entries.filter(([name]) => !own.some((piece) => piece.name === name));
  if (rest.length === 0 && own.length > 0) return own;
  return [{ kind: 'json', name: null, value: Object.fromEntries(rest) }, ...own];
}

function isCommand(value: Record<string, unknown>): boolean {
  return Object.keys(CLEAN_EXIT).every((name) => Object.hasOwn(value, name));
}

/** Of a command's result, only what it printed and what was unusual. */
function withoutRoutine(value: Record<string, unknown>): [string, unknown][] {
  const entries = Object.entries(value);
  if (!isCommand(value)) return entries;
  return entries.filter(
    ([name, member]) =>
      name !== 'succeeded' && (typeof member === 'string' ? member.trim() : member) !== CLEAN_EXIT[name],
  );
}

function ownPiece(name: string | null, value: unknown): Piece | null {
  if (typeof value === 'string') {
    return value.trim() && (value.includes('\n') || STREAMS.includes(name ?? ''))
      ? { kind: 'text', name, value }
      : null;
  }
  if (!Array.isArray(value) || value.length < 2 || !value.every(isRecord)) return null;
  const columns = [...new Set(value.flatMap((record) => Object.keys(record)))];
  const isFlat = value.every((record) => Object.values(record).every((cell) => [cell].flat().every(isScalar)));
  if (!isFlat || columns.length === 0 || columns.length > MAX_COLUMNS) return null;
  const rows = value.map((record) =>
    columns.map((column) => cellOf(Object.hasOwn(record, column) ? record[column] : '')),
  );
  return { kind: 'table', name, value, rows: [columns, ...rows] };
}

function cellOf(value: unknown): string {
  return Array.isArray(value) ? value.join(', ') : String(value ?? '');
}

function isScalar(value: unknown): boolean {
  return value === null || typeof value !== 'object';
}
