import { decodeText } from '../../src/lib/text/decode-text.ts';
import type { Response } from './request.ts';

const CHARSET = /charset\s*=\s*["']?([\w-]+)/i;
const DECLARED_CHARSET = /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i;

/** Null when the body is not text. As in a browser, a byte-order mark beats the header, which beats the page. */
export function textOf({ bytes, contentType }: Response): string | null {
  const guessed = decodeText(bytes);
  if (guessed.kind === 'binary') return null;
  const start = bytes.toString('latin1', 0, 2048);
  const charset = CHARSET.exec(contentType)?.[1] ?? DECLARED_CHARSET.exec(start)?.[1];
  if (!charset || /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(start)) return guessed.text;
  try {
    const decoder = new TextDecoder(charset, { fatal: true });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    // The label is unknown or untrue.
    return guessed.text;
  }
}

export function isHtml({ contentType }: Response, text: string): boolean {
  return contentType ? /html/i.test(contentType) : /^\s*<(!doctype html|html)/i.test(text);
}
