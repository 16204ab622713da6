import type { LogLine } from './log-line.ts';

/** Past this, what has been held is sorted out as it stands. */
const MAX_HELD_LINES = 10_000;
const MAX_HELD_LENGTH = 500_000;

/** What a logger puts before a message. */
const PREFIX = /^(?:.{0,80}?\b(?:INFO|DEBUG)\b[\]:| -]{0,4}|\[[^\]]{0,60}\]:? ?)/;
const SCRIPT_START =
  /^(?:#!\/|#SBATCH|#include|import [\w.]+(?: as \w+|,.*)?\s*$|from [\w.]+ import |def \w+\(|class [A-Z]\w*(?:\(.*\))?:\s*$|\+ (?:python|torchrun|srun|export|cd|\w+=))/;
const CODE =
  /^\s*(?:[#@})\]]|\/\/|\+ |(?:if|elif|else|for|while|with|try|except|return|assert|raise|export|echo)\b|[\w.]+\(|[\w.[\]"', ]{1,80}(?:: [\w[\], .]{1,40})? [-+*/]?= |\w+=\S*$)/;
const LONE_SETTING = /^[\s|│├└─*-]{0,40}['"]?[\w./-]+['"]?\s{0,60}[:=|│]\s{0,60}[^\s:=]+[\s|│]{0,60}(?:#.*)?$/;
/** Part of a printed dict or call, over several lines. */
const NESTED = /^\s{2}.*[,)}\]]$|\bdict\(/;
const WORD_VALUE = /=[A-Za-z]|[:=] ?(?:['"][A-Za-z./]|(?:True|False|None|true|false|null)\b)/g;
/** A line with so many assignments, and no counter, is a list of arguments. */
const MANY_ASSIGNMENTS = 8;
const CONFIG_HEADING =
  /\b(?:config\w*|cfg|arg(?:ument)?s|(?:hyper-?)?param(?:eter)?s|options|settings|environment)\W*$/i;

export interface HeldLine {
  text: string;
  line: LogLine;
  /** A `setting` may be a result after all, where no training follows. `config` is under a heading that says it is not. */
  kind: 'output' | 'setting' | 'config' | 'code';
}

/** Holds the start of a log until it is plain which of its lines are a printed config or script. */
export class Preamble {
  readonly #held: HeldLine[] = [];
  #length = 0;
  #inScript = false;
  #docstringAt: number | null = null;
  #inConfig = false;
  #hasTrained = false;

  /** Returns whether to go on holding. */
  hold(text: string, line: LogLine): boolean {
    const isRecord = line.metrics.length > 0 && (line.epoch ?? line.step) !== null;
    const kind = this.#isCode(text, isRecord) ? 'code' : this.#kindOf(text.replace(PREFIX, '').trimEnd(), line);
    this.#held.push({ text, line, kind });
    this.#length += text.length;
    this.#hasTrained = isRecord && kind === 'output';
    return !this.#hasTrained && this.#held.length < MAX_HELD_LINES && this.#length < MAX_HELD_LENGTH;
  }

  /** The lines, of which only those marked `output` are the run's own. */
  release(): HeldLine[] {
    // Quotes that are never closed opened no docstring.
    for (const held of this.#held.slice(this.#docstringAt ?? this.#held.length)) held.kind = 'output';
    const start = this.#startOfTraining();
    return this.#held.map((held, at) => {
      const isOutput = held.kind !== 'code' && (start === null ? held.kind !== 'config' : at >= start);
      return isOutput ? { ...held, kind: 'output' } : held;
    });
  }

  /** The first line that counts a step or an epoch, or that has a value which goes on changing. */
  #startOfTraining(): number | null {
    const later = new Map<string, number>();
    let start: number | null = null;
    let hasMetrics = false;
    for (const [at, { text, line, kind }] of [...this.#held.entries()].reverse()) {
      // Settings of one name differ from one section of a config to the next.
      if (kind === 'code' || (kind !== 'output' && this.#hasTrained && /^\s/.test(text))) continue;
      hasMetrics ||= line.metrics.length > 0;
      const [counter, count] = line.step ? ['#step', line.step] : ['#epoch', line.epoch];
      const changes = line.metrics.some(({ name, value }) => !Object.is(later.get(name) ?? +value, +value));
      const isHeading: boolean = count !== null && count.at <= 1 && line.metrics.length === 0 && start === at + 1;
      const counts = count !== null && (kind === 'output' || isHeading || count.at < (later.get(counter) ?? count.at));
      if (hasMetrics && (counts || (changes && kind !== 'config'))) start = at;
      if (count) later.set(counter, count.at);
      // A curve that has counters on its lines does not go on from a lone value.
      else for (const { name, value } of line.metrics) later.set(name, +value);
    }
    return start;
  }

  #isCode(text: string, isRecord: boolean): boolean {
    const quotes = text.match(/"""|'{3}/g)?.length ?? 0;
    const wasInDocstring = this.#docstringAt !== null;
    if (SCRIPT_START.test(text) || /^(?:"""|'{3})/.test(text)) this.#inScript = true;
    else if (this.#inScript && !wasInDocstring && text.trim() !== '') {
      const looksLikeCode = /^\s/.test(text) || CODE.test(text);
      this.#inScript = isRecord ? looksLikeCode && /["'#]|\w\(\w+=/.test(text) : looksLikeCode;
    }
    if (this.#inScript && quotes % 2 === 1) this.#docstringAt = wasInDocstring ? null : this.#held.length;
    return this.#inScript;
  }

  #kindOf(message: string, { epoch, step }: LogLine): HeldLine['kind'] {
    const isSetting =
      LONE_SETTING.test(message) || NESTED.test(message) || (message.match(WORD_VALUE)?.length ?? 0) > 1;
    const isIndented = /^\s/.test(message);
    if (CONFIG_HEADING.test(message) && !isIndented) this.#inConfig = true;
    else if (!isIndented && !isSetting && !/^(?:[\w.-]+(?::| = .*)|\W*)$/.test(message)) this.#inConfig = false;
    if (!epoch && !step && message.split('=').length > MANY_ASSIGNMENTS) return isSetting ? 'config' : 'setting';
    if (!isSetting) return 'output';
    return this.#inConfig && (isIndented || message.includes('(')) ? 'config' : 'setting';
  }
}
