import { Refusal, type StepContext, type Upload } from '../../index.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Language } from '../../lib/text/language.ts';
import { messages } from './wording.ts';

const MAX_MEGABYTES = 20;
const MAX_BYTES = MAX_MEGABYTES * 1_000_000;

/** The text of a text, PDF or DOCX file that was sent with the request. It may stop once it is longer than `limit`. */
export async function readUpload(task: StepContext, file: Upload, language: Language, limit: number): Promise<string> {
  const t = messages(language).documents.material;
  task.markReadOutside();
  if (file.size > MAX_BYTES) throw new Refusal(t.tooLarge(MAX_MEGABYTES));
  const download = async (): Promise<Uint8Array> => {
    const bytes = await task.chat.download(file, MAX_BYTES).catch((error) => {
      throw new Refusal(messageOf(error));
    });
    if (!bytes) throw new Refusal(t.tooLarge(MAX_MEGABYTES));
    return bytes;
  };
  const { withDocument } = await import('../../lib/documents/read-bytes.ts');
  return withDocument({ name: file.name, size: file.size, load: download }, async ({ pieces }) => {
    let text = '';
    for await (const piece of pieces) {
      text += piece;
      if (text.length > limit) break;
    }
    return text;
  }).catch((error) => {
    throw error instanceof Refusal ? error : new Refusal(t.unreadable(messageOf(error)));
  });
}
