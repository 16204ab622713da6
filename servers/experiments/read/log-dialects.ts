import { figureOf } from '../figures.ts';

/** Names of several words, most of them Megatron's, which would be known by their last word alone. */
const PHRASES: [RegExp, string][] = [
  [/learning rate/, 'lr'],
  [/elapsed time per iteration \(ms\)/, 'step_time_ms'],
  [/throughput per GPU \(TFLOP\/s\/GPU\)/, 'throughput_tflops'],
  [/loss value(?=:)/, 'loss'],
  [/loss PPL(?=:)/, 'ppl'],
  [/grad norm(?=:)/, 'grad_norm'],
  [/tokens per sec(?:ond)?(?=:)/, 'tokens_per_second'],
  [/samples per sec(?:ond)?(?=:)/, 'samples_per_second'],
  // In COCO's summary, this IoU is a threshold.
  [/@\[ IoU=[^\]]{0,60}\]/, ''],
];
const ANY_PHRASE = new RegExp(PHRASES.map(([phrase]) => `(${phrase.source})`).join('|'), 'gi');

/** The line with each name as one word that says what it is. */
export function inUsualWords(text: string): string {
  if (text.search(ANY_PHRASE) < 0) return text;
  return text.replace(ANY_PHRASE, (phrase, ...groups) => PHRASES[groups.indexOf(phrase)]?.[1] ?? phrase);
}

const SPEED_UNIT = /\/s|[ \d]ms/;
const BARE_SPEED =
  /(\|\s{0,12}|[,;]\s{1,12})(\d[\d,.]{0,20}[kKM]?) ?(?:(ms)(?=\s{0,12}(?:\||$))|((?:tok(?:en)?|sample|image|img|example)s?\/s(?:ec)?)\b)/g;

/** Names a speed that only its unit names, as in "| 312.45 ms | 1678001 tok/s". */
export function unitsFirst(text: string): string {
  if (!SPEED_UNIT.test(text)) return text;
  return text.replace(BARE_SPEED, (all, before: string, value: string, ms?: string, rate?: string) =>
    ms && !before.startsWith('|') ? all : `${before}${rate ?? 'step_time_ms'} ${value}`,
  );
}

/** Its `eval` is the accuracy on HellaSwag. */
const LLM_C_NAMES: Record<string, string> = { tel: 'val_loss', trl: 'train_loss', eval: 'eval_accuracy' };
const LLM_C_LINE = /^s:(\d+) +(tel|trl|eval): ?(\S+)(?: +lr:(\S+))?(?: +norm:(\S+))?/;

type Named = { name: string; value: string }[];

/** A line of llm.c's main.log, such as "s:10 trl:3.51 lr:0.0006 norm:0.31". */
export function llmCLine(text: string): { at: number; metrics: Named; others: Named } | null {
  const found = LLM_C_LINE.exec(text);
  if (!found) return null;
  const others = [...named('lr', found[4]), ...named('grad_norm', found[5])];
  return { at: Number(found[1]), metrics: named(LLM_C_NAMES[found[2] ?? ''] ?? '', found[3]), others };
}

const CATBOOST_LINE =
  /^(\d+):\s+(?=learn:|test:)(?:learn: (\S+)\s+)?(?:test: (\S+)\s+)?(?:test\d: \S+\s+){0,9}(?:best: (\S+) \(\d+\)\s+)?total: /;

/** CatBoost does not name its metric, but the way that its best value moves shows which way is better. Null for another log. */
export function catBoostMeasure(head: string): string | null {
  if (!head.includes('remaining: ')) return null;
  const rounds = [...head.matchAll(new RegExp(CATBOOST_LINE, 'gm'))];
  const [first, last] = [rounds[0], rounds.at(-1)];
  if (!first || !last) return null;
  const gain = Number(last[4] ?? last[2]) - Number(first[4] ?? first[2]) || Number(last[4]) - Number(last[3]);
  return gain < 0 ? 'loss' : gain > 0 ? 'score' : 'metric';
}

/** A round such as "7: learn: 0.52 test: 0.55 best: 0.55 (7) total: 58ms remaining: 1.2s". */
export function catBoostLine(text: string, measure: string): { at: number; metrics: Named; others: Named } | null {
  const found = CATBOOST_LINE.exec(text);
  if (!found) return null;
  const metrics = [...named(`train_${measure}`, found[2]), ...named(`test_${measure}`, found[3])];
  return { at: Number(found[1]), metrics, others: [] };
}

function named(name: string, digits: string | undefined): Named {
  const value = digits === undefined ? null : figureOf(digits);
  return value === null ? [] : [{ name, value }];
}
