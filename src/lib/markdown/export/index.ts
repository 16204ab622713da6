import { inThread } from '../../async/in-thread.ts';
import { inTurn } from '../../async/large-work.ts';
import { FONT_MEGABYTES } from '../../typeset/own-fonts.ts';
import type { Exported, ExportJob } from './export-worker.ts';

/** Neither Errand nor the system has a font for these. */
export class MissingCharacters extends Error {
  override readonly name = 'MissingCharacters';
  readonly characters: string[];

  constructor(characters: string[]) {
    super(`No font has ${characters.join(' ')}`);
    this.characters = characters;
  }
}

/**
 * In a thread, which takes the libraries and the fonts with it when it ends. It may throw `OverBudget`, or for a PDF
 * `MissingCharacters`.
 */
export async function exportDocument(
  { title, markdown }: { title: string; markdown: string },
  format: ExportFormat,
): Promise<{ file: Buffer }> {
  if (format === 'md') return { file: Buffer.from(markdown) };
  const room = format === 'pdf' ? FONT_MEGABYTES : 0;
  const exported = await inTurn(markdown.length, () =>
    inThread<ExportJob, Exported>('export-worker', import.meta.url, { title, markdown, format }, room),
  );
  if ('missing' in exported) throw new MissingCharacters(exported.missing);
  return { file: Buffer.from(exported.file) };
}

export type ExportFormat = 'md' | 'docx' | 'pdf';
