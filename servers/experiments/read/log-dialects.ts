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

/** Its `eval` is the accuracy on HellaSwag. */
const LLM_C_NAMES: Record<string, string> = { tel: 'val_loss', trl: 'train_loss', eval: 'eval_accuracy' };
const LLM_C_LINE = /^s:(\d+) +(tel|trl|eval): ?(\S+)(?: +lr:(\S+))?(?: +norm:(\S+))?/;

type Named = { name: string; value: string }[];

/** A line of llm.c's main.log, such as "s:10 trl:3.51 lr:0.0006 norm:0.31". */
export function llmCLine(text: string): { at: number; metrics: Named; others: Named } | null {
  const found = LLM_C_LINE.exec(text);
  if (!found) return null;
  const named = (name: string, digits: string | undefined): Named => {
    const value = digits === undefined ? null : figureOf(digits);
    return value === null ? [] : [{ name, value }];
  };
  const others = named('lr', found[4]).concat(named('grad_norm', found[5]));
  return { at: Number(found[1]), metrics: named(LLM_C_NAMES[found[2] ?? ''] ?? '', found[3]), others };
}
