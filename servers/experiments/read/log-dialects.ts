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
];
const ANY_PHRASE = new RegExp(PHRASES.map(([phrase]) => `(${phrase.source})`).join('|'), 'gi');

/** llm.c's `eval` is its accuracy on HellaSwag. */
const LLM_C: Record<string, string> = {
  s: 'step',
  tel: 'val_loss',
  trl: 'train_loss',
  eval: 'eval_accuracy',
  norm: 'grad_norm',
};
const LLM_C_LINE = /^s:\d+ +(?:tel|trl|eval):/;

/** The line with each name as one word that says what it is. */
export function inUsualWords(text: string): string {
  if (LLM_C_LINE.test(text)) return text.replace(/\b(?:s|tel|trl|eval|norm)(?=:)/g, (name) => LLM_C[name] ?? name);
  return text.replace(ANY_PHRASE, (phrase, ...groups) => PHRASES[groups.indexOf(phrase)]?.[1] ?? phrase);
}
