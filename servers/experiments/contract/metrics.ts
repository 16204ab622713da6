import type { Direction, Metric } from './experiment.ts';

export interface Nature {
  kind: Metric['kind'];
  direction: Direction | null;
}

const SPLITS: Record<string, string> = {
  training: 'train',
  valid: 'val',
  validation: 'val',
  eval: 'val',
  dev: 'val',
  testing: 'test',
  accuracy: 'acc',
};

const words = (list: string): RegExp => new RegExp(`(?:^|_)(?:${list})(?:_|$)`);

const SETTING = words(
  'lr|learning_rate|weights?|coef|coeff|scale|smoothing|fn|type|thr|thrs|thresh|threshold|patience|decay|dropout|momentum|seed|' +
    'regularizer|size|dim|layers|interval|warmup|std|stderr|grad|norm|k|max|min|num|workers|beta\\d?|eps|alpha|gamma',
);
const RATE = words(
  'throughput|speed|[qstfw]ps|ips|per_(?:s|sec|second)|(?:it|samples|toks?|tokens|steps|imgs?|images)_(?:s|sec)',
);
const DURATION = words(
  '(?:step|iter|iteration|batch|epoch)_(?:time|ms|seconds|duration)|(?:time|ms|s|sec|seconds)_(?:per_)?(?:step|iter|it|batch|epoch)|latency|runtime',
);
const LOWER = words(
  '[a-z]*loss|err|error|r?mse|r?msle|mae|s?mape|ppl|perplexity|[wc]er|fid|nll|bp[bc]|ece|brier|(?:cross_?)entropy|eer',
);
const HIGHER = words(
  '[a-z]?auc|au(?:roc|prc?)|acc\\d*|f1|f1score|precision|recall|ndcg|m?ap\\d*|mrr|hr|hits?|hitrate|bleu\\d?|rouge\\w*|' +
    'm?iou|dice|psnr|ssim|r2|reward|score|em|exact_match|top[15]|mcc|ctr|cvr|pearson|spearman|hella_?swag|mmlu',
);

/** The same for `train/loss`, `Train Loss` and `trainLoss`, and for `eval_accuracy` and `val_acc`. */
export function metricKey(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/(?<=[a-z]{2})(?=[A-Z])/g, '_')
    .toLowerCase()
    .replace(/(?<![a-z])(log|g)[\W_](?=loss|auc)/, '$1')
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .map((word) => (Object.hasOwn(SPLITS, word) ? SPLITS[word] : word))
    .join('_');
}

/** A knob, such as `loss_weight`, which is no result even if its name holds one. */
export function isSetting(key: string): boolean {
  return SETTING.test(key.replace(/(?<=ndcg|recall|precision|top|hr|map)_k/, '')) || /学习率/.test(key);
}

/** What a metric's name says about it. */
export function natureOf(key: string): Nature {
  if (RATE.test(key) || /吞吐/.test(key)) return { kind: 'speed', direction: 'up' };
  if (DURATION.test(key) || /耗时/.test(key)) return { kind: 'speed', direction: 'down' };
  if (isSetting(key)) return { kind: 'other', direction: null };
  if (LOWER.test(key) || /损失|误差|错误率|困惑度/.test(key)) return { kind: 'quality', direction: 'down' };
  if (HIGHER.test(key) || /准确率|精确率|召回率|精度/.test(key)) return { kind: 'quality', direction: 'up' };
  return { kind: 'other', direction: null };
}

export function isHeldOut(key: string): boolean {
  return /(?:^|_)(?:val|test)(?:_|$)|验证|测试/.test(key);
}

export function isTrainingLoss(key: string): boolean {
  return /(?:^|_)loss(?:_|$)|损失/.test(key) && !isHeldOut(key);
}

/** Words that do not make a metric a part of another, as `box` does in `box_loss`. */
const NO_QUALIFIER =
  /^(?:train|val|test|metrics?|epoch|step|batch|total|overall|mean|avg|macro|micro|weighted|lm|coco|bbox|segm|score|at|b|top\d*|\d+)$/;

/** One term of a loss, one class's score, or either of precision and recall, which are traded for each other. */
export function isSideMetric(key: string): boolean {
  // `mAP` has become `m_ap` where a word went before it.
  const words = key
    .replace(/m_(ap|iou)/, 'm$1')
    .split('_')
    .filter((word) => !NO_QUALIFIER.test(word));
  return words.length > 1 || /(?:precision|recall|精确率|召回率)(?!_(?:at_)?\d)/.test(key);
}
