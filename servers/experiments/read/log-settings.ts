import { isSetting, metricKey } from '../contract/metrics.ts';
import type { LogLine } from './log-line.ts';
import { RESOURCE, type RunBuilder } from './run-builder.ts';
import { detached } from './text.ts';

const PARAMETER_COUNT =
  /(?:number of|total|trainable)(?: model)? param(?:eter)?s\s?[:=]\s*(\d[\d,]*(?:\.\d+)?(?: ?[KMB]\b)?)|(\d[\d.]* [KMB]) +Total params/i;
const COMMIT = /\b(?:git[ _]?)?(?:commit|sha|revision)(?:[ _](?:id|hash))?['"]?[\s:=]+['"]?([\da-f]{7,40})\b/i;
const SETTING_LINE = /^(?:.{0,60}?(?:INFO|\])[\s:-]+|\s*)['"]?([A-Za-z][\w.-]{0,60})['"]?\s?[:=]\s*(\S.*)$/;
const ASSIGNMENT = /(?<![\w.])([A-Za-z][\w.]{0,60})=('[^']*'|\[[^\]]{0,300}\]|[^\s,()]+)/g;
const MAX_NAMES = 1000;

/** Picks a run's settings, size and commit out of its log. */
export class LogSettings {
  readonly #run: RunBuilder;
  readonly #claimed = new Map<string, boolean>();
  /** A JSON object over several lines. */
  #block: 'settings' | 'other' | null = null;

  constructor(run: RunBuilder) {
    this.#run = run;
  }

  inBlock(text: string): boolean {
    if (this.#block && /^\s*["'}\]]/.test(text)) {
      if (this.#block === 'settings') this.#readOne(text);
      if (text.startsWith('}')) this.#block = null;
      return true;
    }
    const opens = !this.#run.hasMetrics && text.trimEnd().endsWith('{') && !/metrics|results/i.test(text);
    this.#block = opens ? (/specs/i.test(text) ? 'other' : 'settings') : null;
    return false;
  }

  /** Takes a line from before training began. */
  read(text: string, line: LogLine): void {
    const [, after, count = after] = PARAMETER_COUNT.exec(text) ?? [];
    const [, commit] = COMMIT.exec(text) ?? [];
    if (commit) this.#run.param('commit', detached(commit));
    if (count) this.#run.param('parameters', detached(count));
    if (commit || count || line.epoch || line.step || line.metrics.length > 0) return;
    const assignments = [...text.matchAll(ASSIGNMENT)];
    if (assignments.length < 2) this.#readOne(text);
    else for (const [, name = '', value = ''] of assignments) this.#run.param(detached(name), unquoted(value));
  }

  /** Whether a number logged beside the metrics is a setting. Its first value is kept. */
  claim(name: string, value: string): boolean {
    const known = this.#claimed.get(name);
    if (known !== undefined || this.#claimed.size >= MAX_NAMES) return known ?? true;
    const key = metricKey(name);
    const claimed = RESOURCE.test(key) || (isSetting(key) && !/grad/.test(key)) || /^\d+$/.test(value);
    this.#claimed.set(name, claimed);
    if (claimed) this.#run.param(detached(name), value);
    return claimed;
  }

  #readOne(text: string): void {
    const [, name, value = ''] = SETTING_LINE.exec(text) ?? [];
    if (name && !value.endsWith('{')) this.#run.param(detached(name), unquoted(value));
  }
}

function unquoted(value: string): string {
  return detached(
    value
      .trim()
      .replace(/,$/, '')
      .replace(/^(['"])(.*)\1$/, '$2'),
  );
}
