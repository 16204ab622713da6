import type { nearMissesEn } from './en.ts';

export const nearMissesZh: typeof nearMissesEn = {
  didYouMean: (titles) => `你是想${titles.map((title) => `“${title}”`).join('还是')}吗？`,
  leftOut: (words) => `其中不包含“${words}”。`,
  later: (time, title) => `${time}：${title}`,
  nothingRan: '还没有执行任何操作。',
};
