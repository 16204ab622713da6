import type { Language } from '../../../lib/text/language.ts';
import { type ImportNote, type ImportNoteCatalogue, importNotesEn } from '../wording/import-notes.en.ts';
import { importNotesZh } from '../wording/import-notes.zh.ts';
import type { ImportCell } from '../wording/import-problems.en.ts';
import { excerpt } from './problems.ts';

const CATALOGUES: Record<Language, ImportNoteCatalogue> = { en: importNotesEn, zh: importNotesZh };
const SHOWN_VALUES = 8;
const MAX_NOTES = 12;

export function describeImportNote(note: ImportNote, language: Language): string {
  return CATALOGUES[language][note.kind](note);
}

/** What the reader guessed or could not keep, for the preview: one note for each kind and column. */
export class Notes {
  readonly #notes = new Map<string, ImportNote>();

  add(kind: ImportNote['kind'], { column, value }: Omit<ImportCell, 'row'>, reading = ''): void {
    const key = `${kind} ${column}`;
    const note = this.#notes.get(key) ?? { kind, column: excerpt(column), values: [], hasMore: false };
    this.#notes.set(key, note);
    const shown = excerpt(value);
    if (note.values.some(([known]) => known === shown)) return;
    if (note.values.length < SHOWN_VALUES) note.values.push([shown, reading]);
    else note.hasMore = true;
  }

  all(): ImportNote[] {
    return [...this.#notes.values()].slice(0, MAX_NOTES);
  }
}
