import { inThread } from '../../async/in-thread.ts';
import { inTurn } from '../../async/large-work.ts';
import type { Exported, ExportJob } from './export-worker.ts';

/** In a thread, which takes the libraries and the fonts with it when it ends. It may throw `OverBudget`. */
export async function exportDocument(
  { title, markdown }: { title: string; markdown: string },
  format: ExportFormat,
): Promise<Exported<Buffer>> {
  if (format === 'md') return { file: Buffer.from(markdown), missing: [] };
  const { file, missing } = await inTurn(markdown.length, () =>
    inThread<ExportJob, Exported>('export-worker', import.meta.url, { title, markdown, format }),
  );
  return { file: Buffer.from(file), missing };
}

export type ExportFormat = 'md' | 'docx' | 'pdf';
