import { getDocumentProxy } from 'unpdf';
import { serveJobs } from '../async/in-thread.ts';

export interface PdfJob {
  bytes: Uint8Array;
}

/** The text of each page. */
export type PdfText = string[] | 'encrypted';

/** Fonts that were loaded for earlier pages are dropped this often. */
const PAGES_PER_CLEANUP = 50;

async function readPages(bytes: Uint8Array): Promise<string[]> {
  const pdf = await getDocumentProxy(bytes);
  try {
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      pages.push(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join(''));
      page.cleanup();
      if (number % PAGES_PER_CLEANUP === 0) await pdf.cleanup();
    }
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

serveJobs<PdfJob, PdfText>(({ bytes }) =>
  readPages(bytes).catch((error: Error) => {
    if (error.name === 'PasswordException') return 'encrypted' as const;
    throw error;
  }),
);
