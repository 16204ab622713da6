import { serveJobs } from '../../infra/in-thread.ts';
import { blocksOf } from './blocks.ts';

export interface ExportJob {
  title: string;
  markdown: string;
  format: 'pdf' | 'docx';
}

serveJobs<ExportJob, Uint8Array>(async ({ title, markdown, format }) => {
  const write = format === 'pdf' ? (await import('./pdf.ts')).writePdf : (await import('./word.ts')).writeWord;
  return write(title.replace(/\p{Cc}/gu, ' '), blocksOf(markdown));
});
