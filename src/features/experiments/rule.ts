import { EVENT_FILE } from '../../../servers/experiments/contract/tools.ts';
import type { Chat, Rule, Upload } from '../../index.ts';
import { decodeText } from '../../lib/text/decode-text.ts';
import { looksLikeResults } from './language/experiment-files.ts';
import { asksForReport, purposeOfUpload, readReportRequest } from './language/experiments.ts';
import { workbookHoldsResults } from './workbook-results.ts';

const HEAD_BYTES = 65_536;
const TABLE = /\.[ct]sv$/i;
const WORKBOOK = /\.xls[xm]$/i;
const TEXT = /\.(?:[ct]sv|txt|json|jsonl|ndjson|log|out)$/i;
const TENSORBOARD_EXPORT = /^run[-_].*-tag-.*\.(?:csv|json)$/i;
const RESULTS_NAME = /\.(?:log|out|jsonl|ndjson)$|^(?:trainer_state|metrics|wandb)/i;
const SAYS_REPORT = /^\W*(?:(?:a|please) )?(?:report|报表|报告)(?: please| on (?:this|these|it))?[\s.!?。]*$/i;

export function reportRule(chat: Chat): Rule {
  return async ({ text, files, addressed }) => {
    if (!addressed) return null;
    if (files.length === 0) return asksForReport(text) ? { workflow: 'report', input: { text } } : null;
    const purpose = purposeOfUpload(text);
    if (purpose === 'other') return null;
    for (const file of files) {
      if (purpose === 'report' || (await holdsResults(chat, file, text)))
        return { workflow: 'report', input: { text, files } };
    }
    return null;
  };
}

/** Any other upload is left for the to-do import, or for a model. */
async function holdsResults(chat: Chat, file: Upload, text: string): Promise<boolean> {
  if (WORKBOOK.test(file.name)) return workbookHoldsResults(chat, file).catch(() => false);
  if (EVENT_FILE.test(file.name) || TENSORBOARD_EXPORT.test(file.name)) return true;
  if (!TEXT.test(file.name)) return false;
  // A printed script may fill the start of a log.
  if (RESULTS_NAME.test(file.name) && (SAYS_REPORT.test(text) || readReportRequest(text).baseline)) return true;
  // With no words to say otherwise, its name is enough, and a fault in it is then told as one.
  if (text === '' && (RESULTS_NAME.test(file.name) || /\.json$/i.test(file.name))) return true;
  const bytes = await headOf(chat, file).catch(() => null);
  if (!bytes) return RESULTS_NAME.test(file.name);
  const head = decodeText(bytes);
  return head.kind === 'text' && looksLikeResults(head.text, TABLE.test(file.name));
}

async function headOf(chat: Chat, file: Upload): Promise<Uint8Array> {
  let head = Buffer.alloc(0);
  for await (const chunk of chat.stream(file)) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= HEAD_BYTES) break;
  }
  return head.subarray(0, HEAD_BYTES);
}
