import { createContext, use } from 'react';
import type { Viewer } from './contract.ts';
import { en } from './locales/en.ts';
import { zh } from './locales/zh.ts';

export const NONE = '–';

/** The signed-in person, with the messages and formats of their language. */
export interface LocalizedViewer extends Viewer {
  t: typeof en;
  format: ReturnType<typeof formatFor>;
}

export function localize(viewer: Viewer): LocalizedViewer {
  return { ...viewer, t: viewer.language === 'zh' ? zh : en, format: formatFor(viewer) };
}

export const ViewerContext = createContext(localize({ name: '', admin: false, zone: 'UTC', language: 'en' }));

export function useViewer(): LocalizedViewer {
  return use(ViewerContext);
}

/** Times are on the viewer's clock as Errand knows it, so that they agree with Slack's messages. */
function formatFor({ language, zone }: Viewer) {
  const dates = (options: Intl.DateTimeFormatOptions): ((time: string) => string) => {
    const format = new Intl.DateTimeFormat(language, { timeZone: zone, hourCycle: 'h23', ...options });
    return (time) => format.format(new Date(time));
  };
  const numbers = (options: Intl.NumberFormatOptions): ((value: number) => string) =>
    new Intl.NumberFormat(language, options).format;
  const usd = { style: 'currency', currency: 'USD', currencyDisplay: 'narrowSymbol' } as const;
  const [cents, subCents] = [numbers(usd), numbers({ ...usd, maximumSignificantDigits: 2 })];
  const tenths = numbers({ maximumFractionDigits: 1 });
  return {
    time: dates({ dateStyle: 'medium', timeStyle: 'short' }),
    clock: dates({ timeStyle: 'medium' }),
    day: dates({ month: 'short', day: 'numeric', timeZone: 'UTC' }),
    count: numbers({}),
    compact: numbers({ notation: 'compact', maximumFractionDigits: 1 }),
    dollars: (value: number): string => (value > 0 && value < 0.1 ? subCents(value) : cents(value)),
    /** Rounded down, so that 100% means all. */
    share: (part: number, whole: number): string =>
      whole === 0 ? NONE : `${tenths(Math.floor((1000 * part) / whole) / 10)}%`,
    duration(ms: number | null): string {
      if (ms === null) return NONE;
      if (ms < 1000) return ms < 1 ? '<1 ms' : `${Math.round(ms)} ms`;
      return ms < 120_000 ? `${tenths(ms / 1000)} s` : `${tenths(ms / 60_000)} min`;
    },
  };
}
