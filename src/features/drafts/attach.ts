import { type StepContext, textView } from '../../index.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';

/** After an uncertain upload the outbox looks for the file's name, so no two share one. */
export function attach(
  task: StepContext,
  stem: string,
  extension: string,
  content: string | Buffer,
): { name: string; message: string } {
  const name = `${stem}-${task.id.slice(-4)}.${extension}`;
  const bytes = typeof content === 'string' ? Buffer.from(hideSecrets(content)) : content;
  return { name, message: task.post(textView(name), { name, base64: bytes.toString('base64') }) };
}

export function fileStem(title: string, version: number): string {
  const words = hideSecrets(title).match(/[\p{L}\p{N}]+/gu) ?? ['draft'];
  return `${[...words.join('-')].slice(0, 60).join('')}-v${version}`;
}
