import { readFile, stat } from 'node:fs/promises';
import { messageOf, SetupError } from '../errors.ts';
import { decodeText } from '../text/decode-text.ts';
import { readYamlCalendar } from './read-yaml.ts';
import { calendarOf, type WorkCalendar } from './work-calendar.ts';

export const MAX_CALENDAR_BYTES = 1024 * 1024;

/** The content decides the format, since a saved feed often has no extension. */
export async function loadCalendar(path: string): Promise<WorkCalendar> {
  try {
    const text = textOf(await readBytes(path));
    if (!text.trim()) throw new SetupError('it is empty. List the holidays in it, or remove the "calendar" setting.');
    if (!/^\s*BEGIN:VCALENDAR/i.test(text)) return calendarOf(readYamlCalendar(text));
    return calendarOf((await import('./read-ics.ts')).readIcsCalendar(text));
  } catch (error) {
    throw new SetupError(`Calendar file ${path}: ${messageOf(error)}`, { cause: error });
  }
}

async function readBytes(path: string): Promise<Uint8Array> {
  const unreadable = (error: unknown): never => {
    throw new SetupError(`it cannot be read (${messageOf(error)}). Check the path in the "calendar" setting.`);
  };
  const { size } = await stat(path).catch(unreadable);
  if (size > MAX_CALENDAR_BYTES)
    throw new SetupError('it is larger than the limit of 1 MB. Remove past years from it.');
  return readFile(path).catch(unreadable);
}

function textOf(bytes: Uint8Array): string {
  const decoded = decodeText(bytes);
  if (decoded.kind === 'binary') throw new SetupError('it is not a text file. Use a YAML, JSON or .ics file.');
  const text = decoded.text.replace(/\r\n?/g, '\n');
  if (!decoded.damaged) return text;
  const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
  throw new SetupError(`line ${line} has characters that cannot be read. Retype them and save the file as UTF-8.`);
}
