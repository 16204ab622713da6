import { serveJobs } from '../../async/in-thread.ts';
import { blocksOf } from './blocks.ts';

export interface ExportJob {
  title: string;
  markdown: string;
  format: 'pdf' | 'docx';
}

export interface Exported<File = Uint8Array> {
  file: File;
  /** The characters that the file shows as boxes, each once. */
  missing: string[];
}

serveJobs<ExportJob, Exported>(async ({ title, markdown, format }) => {
  const name = title.replace(/\p{Cc}/gu, ' ');
  if (format === 'docx') return { file: (await import('./word.ts')).writeWord(name, blocksOf(markdown)), missing: [] };
  const { writePdf, missingFromPdf } = await import('./pdf.ts');
  return { file: await writePdf(name, blocksOf(markdown)), missing: missingFromPdf(markdown) };
});
