import { phraseOf } from './words.ts';

const WAYS = {
  up:
    'rose rise risen rising higher increase increased increasing up grew grow growth more raise raised raising larger ' +
    'bigger greater lift lifted lifting climbed jumped ↑ 上升 增加 增长 上涨 提高 升高 高出 高 升 涨 多 大',
  down:
    'fell fall fallen falling lower lowered lowering decrease decreased decreasing drop dropped dropping down less fewer ' +
    'reduce reduced reducing reduction smaller cut cutting decline declined shrank save saved ↓ 下降 减少 降低 下跌 节省 低 降 跌 少 小',
  better: 'better improve improved improving improvement gain gained boost boosted win won 提升 改善 改进 好 优',
  worse: 'worse worsen worsened regressed regression degrade degraded hurt lose lost 变差 退化 恶化 差',
  faster: 'faster fast quicker shorter speedup sped 加快 加速 缩短 快',
  slower: 'slower slow slowed slowdown longer 变慢 慢',
};
export type Way = keyof typeof WAYS;

/** The run that follows one of these is the one measured against. */
const WAYS_AGAINST: Partial<Record<Way, string>> = {
  up: 'above exceed exceeded 高于 大于 多于 超过',
  down: 'below 低于 小于 少于',
  better:
    'beat beating outperform outperformed outperforming lead led ahead_of improve_on improved_on 优于 好于 领先 胜过',
  worse:
    'trail trailed trailing underperform underperformed behind lag lagged lose_to lost_to 落后 落后于 差于 不如 不及',
  faster: '快于',
  slower: '慢于',
};

const ROLES = {
  baseline: 'baseline control 基线 基准 对照组',
  /** A difference that has no direction. */
  gap: 'difference differ diff gap change changed delta δ margin 差距 差值 相差 差异 变化',
  against:
    'than vs versus against over compared_with compared_to relative_to 比 较 相比 相较 对比 相对 相对于 相比于 相较于',
  from: 'from 从 由',
  to: 'to → -> 到 至',
  by: 'by 了',
  of: "of 's 的",
  /** Opens a phrase such as "on the held-out split". */
  preposition: 'on in at for with after under using across during in_terms_of 在',
  verb:
    'is was are were be been has have had reach reaches reached reaching achieve achieved achieving score scored scoring get got ' +
    'hit give gave show showed shown yield yielded deliver delivered obtain obtained record recorded post posted end ' +
    'ended finishes finish finished peak peaked stand stood come came go goes went sit sat take took use used need needed ran run ' +
    'trained equal land landed remain stay stayed measured see saw 为 是 达 达到 有 取得 获得 得到 使用 用了 用时 耗时 需要',
  not: "not no n't never without neither nor 不 未 没 没有 无",
  and: 'and & 、 和 与 及 跟',
  /** Ends a clause. */
  pause: ', but while whereas so although though because which whose — – - 但 但是 而 且 并 并且',
  colon: ': =',
  open: '(',
  close: ')',
  end: '. ; ! ? 。',
  /** Says nothing of what is measured, or of whom. */
  filler:
    'the a an it its we our this that these there their they both each all also only just still now then here as or / ' +
    'about around roughly nearly almost approx some overall however thus meanwhile again even much far very per between ' +
    'did does do new model experiment result value metric measure final best last highest lowest median ' +
    'test val train set data level total absolute relative small slight clear modest good solid note summary short i e g ' +
    '约 大约 左右 近 仅 只 也 都 均 则 其 它 该 本 这 本次 我们 将 把 使 让 更 最 最终 最佳 最好 最高 最低 分别 即 或 上 中 下 后 ' +
    '模型 实验 结果 成绩 指标 数值 值 方面 测试 验证 训练 集 整体 总体 共 已 明显 显著 略 绝对 不错 个 项 条 张 台 块 次 名 位',
};

export type WordRole = keyof typeof ROLES | 'way';
export interface Meaning {
  role: WordRole;
  way?: Way;
}

function entries(words: string, meanings: Meaning[]): [string, Meaning[]][] {
  return words.split(' ').map((word) => [phraseOf(` ${word.replaceAll('_', ' ')} `), meanings]);
}

/** The words that the check understands. It guesses nothing about any other. */
export const VOCABULARY: ReadonlyMap<string, Meaning[]> = new Map([
  ...Object.entries(ROLES).flatMap(([role, words]) => entries(words, [{ role: role as WordRole }])),
  ...Object.entries(WAYS).flatMap(([way, words]) => entries(words, [{ role: 'way', way: way as Way }])),
  ...Object.entries(WAYS_AGAINST).flatMap(([way, words]) =>
    entries(words, [{ role: 'way', way: way as Way }, { role: 'against' }]),
  ),
]);
