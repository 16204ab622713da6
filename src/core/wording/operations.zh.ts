import { deliveryZh } from './delivery.zh.ts';
import type { operationsEn } from './operations.en.ts';

export const operationsZh: typeof operationsEn = {
  delivery: deliveryZh,
  setAside: '处理这条请求时 Errand 两次停止运行，所以已将它搁置。除非你点“重试”，否则不会再执行。',
  unfitConfig: (cause) => `服务器已列出工具，但配置与之不符。以下内容将被拒绝：\n${cause}`,
  badConfig: (cause) => `配置文件已修改，但无法使用。Errand 继续使用上一份有效配置；请在下次重启前改正。\n${cause}`,
  needsRestart: (settings) => `配置文件已重新加载，但对 ${settings} 的修改要重启后才会生效。`,
};
