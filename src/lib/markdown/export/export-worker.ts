import { serveJobs } from '../../async/in-thread.ts';
import { blocksOf } from './blocks.ts';

export interface ExportJob {
  title: string;
  markdown: string;
  format: 'pdf' | 'docx';
}

export type Exported = { file: Uint8Array } | { missing: string[] };

serveJobs<ExportJob, Exported>(async ({ title, markdown, format }) => {
  const name = title.replace(/\p{Cc}/gu, ' ');
  if (format === 'docx') return { file: (await import('./word.ts')).writeWord(name, blocksOf(markdown)) };
  return (await import('./pdf.ts')).writePdf(name, blocksOf(markdown));
});
