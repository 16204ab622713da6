import { inThread } from '../../infra/in-thread.ts';
import { inTurn } from '../../infra/large-work.ts';
import type { ExportFormat } from '../../language/requests/drafts.ts';
import type { ExportJob } from './export-worker.ts';

/** In a thread, which takes the libraries and the fonts with it when it ends. It may throw `OverBudget`. */
export async function exportDocument(
  { title, markdown }: { title: string; markdown: string },
  format: ExportFormat,
): Promise<Buffer> {
  if (format === 'md') return Buffer.from(markdown);
  const write = (): Promise<Uint8Array> =>
    inThread<ExportJob, Uint8Array>('export-worker', import.meta.url, { title, markdown, format });
  return Buffer.from(await inTurn(markdown.length, write));
}
