import { deliveryZh } from './delivery.zh.ts';
import type { operationsEn } from './operations.en.ts';

export const operationsZh: typeof operationsEn = {
  delivery: deliveryZh,
  badConfig: (cause) => `配置文件已修改，但无法使用。Errand 继续使用上一份有效配置；请在下次重启前改正。\n${cause}`,
  needsRestart: (settings) => `配置文件已重新加载，但对 ${settings} 的修改要重启后才会生效。`,
};
