import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import { isTrainingLoss, metricKey, natureOf } from '../../../../servers/experiments/contract/metrics.ts';
import { axisOf, type Basis, type Qualifiers, type Split } from './qualifiers.ts';
import { phraseOf } from './words.ts';

/** Of a name that says how many there are. `gpu` and `seed` say which one. */
export const COUNTING = /(?:^|_)(?:n|num|number|count|total|size|dim|[a-z]+[a-rt-z]s)(?:_|$)|\p{sc=Han}/u;

/** Those of the values that answer to every qualifier. */
export function fitting(metrics: Metric[], { splits, bases, steps, words, isCount }: Qualifiers): Metric[] {
  if (!isCount && [splits, bases, steps, words].every(({ length }) => length === 0)) return metrics;
  return [...Map.groupBy(metrics, ({ run }) => run).values()].flatMap((ofRun) =>
    [...Map.groupBy(ofRun, ({ name }) => name)].flatMap(([name, values]) => {
      const key = metricKey(name);
      const known = new Set(phraseOf(`${name} ${values[0]?.run ?? ''} ${values[0]?.dataset ?? ''}`).split(' '));
      const isPace = natureOf(key).kind === 'speed';
      const isExplained = words.every(
        (word) => known.has(axisOf(word) ?? word.key) || (isPace && /^(?:average|mean|typically|平)$/.test(word.key)),
      );
      if (!isExplained || (isCount && !COUNTING.test(key))) return [];
      return values.filter(
        (value) =>
          splits.every((split) => isOfSplit(value, split, ofRun)) &&
          bases.every((basis) => hasBasis(value, basis, values)) &&
          steps.every(({ axis, step }) => value.at?.axis === axis && value.at.step === step),
      );
    }),
  );
}

function isOfSplit({ name, basis }: Metric, split: Split, ofRun: Metric[]): boolean {
  const key = metricKey(name);
  const own = /(?:^|_)(train|val|test)(?:_|$)/.exec(key)?.[1];
  if (own) return split === 'held out' ? own !== 'train' : own === split;
  if (natureOf(key).kind !== 'quality') return split === 'train';
  // Keras calls the training accuracy just "accuracy", beside "val_accuracy".
  if (isTrainingLoss(key) || ofRun.some((other) => metricKey(other.name) === `val_${key}`)) return split === 'train';
  // What is logged during training is no test result.
  return split === 'test' ? basis !== 'best' && basis !== 'last' : split !== 'train';
}

function hasBasis(value: Metric, said: Basis, values: Metric[]): boolean {
  if (values.every(({ basis }) => !basis)) return true;
  const { kind, direction } = natureOf(metricKey(value.name));
  const isFirstOf = (...bases: Metric['basis'][]): boolean =>
    value.basis === (bases.find((one) => values.some(({ basis }) => basis === one)) ?? null);
  switch (said) {
    case 'highest':
    case 'lowest':
      return direction === (said === 'highest' ? 'up' : 'down') && isFirstOf('best', 'final');
    case 'best':
      return isFirstOf('best', 'final');
    case 'top':
      return value === values[0] || value.basis === 'best';
    case 'last':
      return isFirstOf('last', 'final');
    case 'final':
      return isFirstOf('final', 'last');
    case 'end':
      return value.basis === 'final' || value.basis === 'last';
    case 'median':
      return kind === 'speed' && !value.basis;
  }
}
