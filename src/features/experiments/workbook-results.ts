import { WORKBOOK_LIMITS } from '../../../servers/experiments/contract/experiment.ts';
import type { Chat, Upload } from '../../index.ts';
import { looksLikeResults } from './language/experiment-files.ts';

const HEAD_ROWS = 40;
const HEAD_COLUMNS = 200;
const HEAD_SHEETS = 10;

/** Whether the top of any of its first sheets shows metrics. */
export async function workbookHoldsResults(chat: Chat, file: Upload): Promise<boolean> {
  const bytes = await chat.download(file, WORKBOOK_LIMITS.megabytes * 2 ** 20);
  if (!bytes) return false;
  const { openWorkbook } = await import('../../lib/documents/read-xlsx.ts');
  const sheets = await openWorkbook(bytes, WORKBOOK_LIMITS.unpackedMegabytes * 2 ** 20);
  for (const sheet of sheets.filter(({ isHidden }) => !isHidden).slice(0, HEAD_SHEETS)) {
    const lines: string[] = [];
    for await (const { cells } of sheet.rows()) {
      const line = cells.slice(0, HEAD_COLUMNS).map((cell) => cell.slice(0, 100).replace(/[\s,;|，]+/g, ' '));
      if (lines.push(line.join(',')) === HEAD_ROWS) break;
    }
    if (looksLikeResults(lines.join('\n'), true)) return true;
  }
  return false;
}
