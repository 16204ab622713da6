import { createContext, use } from 'react';
import type { Viewer } from './contract.ts';
import { type Format, formatFor } from './format.ts';
import { en } from './words/en.ts';
import { zh } from './words/zh.ts';

/** Who is looking, with their words and formats. */
export interface Reader extends Viewer {
  t: typeof en;
  format: Format;
}

export function readerOf(viewer: Viewer): Reader {
  return { ...viewer, t: viewer.language === 'zh' ? zh : en, format: formatFor(viewer) };
}

export const ReaderContext = createContext(readerOf({ name: '', admin: false, zone: 'UTC', language: 'en' }));

export function useReader(): Reader {
  return use(ReaderContext);
}
