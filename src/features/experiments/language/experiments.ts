const MAX_LENGTH = 400;
export const NAME = String.raw`("[^"]+"|“[^”]+”|[\w][\w./+-]*(?<!\.))`;
export const NAMES = String.raw`([\w@/.-]+(?:(?:\s*[,，、和]\s*|,? and )[\w@/.-]+)*)`;

export const pattern = (...choices: string[]): RegExp => new RegExp(choices.join('|'), 'i');
const vocabulary = (words: string): Set<string> => new Set(words.split(' '));

const QUIET = pattern(
  String.raw`\b(?:but )?(?:only|just)(?: \w+){0,3} (?:if|when|on)\b[^,.;]{0,40}?\b(?:wrong|off|bad|findings?|problems?|issues?|anomal\w+|regress\w+|unusual|abnormal|fail\w*|found)\b`,
  String.raw`\bif (?:something|anything)(?: is|['’]s| looks| goes) (?:wrong|off)\b`,
  '[只仅]有?在?(?:有|发现|出现)?(?:异常|问题|发现)的?(?:时候?|情况下)?才?(?:发送?|通知|告诉|提醒|推送|汇报)?我?',
  '(?:如果)?有(?:异常|问题)的?(?:时候?)?[才再](?:发送?|通知|告诉|提醒|推送|汇报)?我?',
);
const BASELINE = pattern(
  String.raw`\b(?:against|vs\.?|versus|compared? (?:it |them )?(?:with|to)|(?<=\bcompare \S{1,100} )(?:with|to)) (?:the )?(?:baseline )?(?!the\b)${NAME}`,
  String.raw`\b(?:with |using )?(?:the )?baseline(?: is |\s?[=:]\s?| )(?!and\b|only\b)${NAME}`,
  String.raw`[以用]\s*${NAME}\s*(?:为|作为)基线`,
  String.raw`基线\s*(?:是|为|用|[:：])?\s*${NAME}`,
  String.raw`[和与跟]\s*${NAME}\s*(?:对比|比较|相比)`,
);
const PROJECT = pattern(
  String.raw`\b(?:in|for|of) (?:the )?${NAME} project\b`,
  String.raw`\bproject(?:\s?[=:]\s?| )${NAME}`,
  String.raw`项目\s*[:：]?\s*${NAME}`,
  String.raw`${NAME}\s*项目`,
);
const METRICS = pattern(String.raw`\bmetrics?\s?[=:]\s?${NAMES}`, String.raw`指标\s*[:：]\s*${NAMES}`);
const ONE_RUN = new RegExp(`^(?:please )?compare (?:run )?${NAME} (?:with|to|against) (?:the )?baseline[.?]?$`, 'i');

const SUBJECT =
  /\bexperiments?\b|\btraining (?:runs?|results|jobs)\b|\b(?:today|night)['’]?s (?:runs|training)\b|实验|實驗|训练(?:结果|情况|任务)/i;
const CUE =
  /\b(?:look|check|show|see|how|what|any|anything|report|status|results|summar\w+|analy[sz]e|wrong|did)\b|看|查|报|報|异常|異常|怎|如何|分析|情况|问题/i;
const PLAIN_WORDS = vocabulary(
  'a about all an analyse analyze and anomalies anomaly any anything are at bad can check could daily did diverge ' +
    'diverged do doing experiment experiments fail failed fine for from generate get give go going happened has have ' +
    'hey hi how i if in into is issues it jobs know last latest let like look looking looks me ml my new night now of ' +
    'off ok okay on our over overnight please post problems recent regress regressed regressions report results run ' +
    'runs s see send show since something status summarise summarize summary take tell thanks that the them there ' +
    'this to today todays training unusual us want was well went were what whether with would wrong yesterday you',
);
const PLAIN_HAN =
  /请|麻烦|[帮幫给]我|帮忙|告诉我|我们|我|查看|检查|查询|分析|汇总|生成|发送|推送|汇报|看|查|发|一下|下|一份|今天|今日|昨天|昨晚|最近|最新|每日|[实實][验驗]|训练|任务|[报報][表告]|日报|结果|情况|数据|指标|有[没沒]有|有无|是否|有|什么|[异異]常|问题|正常|怎么样|怎样|如何|跑[得的]|都|的|了|吗|呢|吧|里|中/g;

export interface ReportRequest {
  /** A scheduled report then says nothing unless it has a finding. */
  quiet: boolean;
  project?: string;
  baseline?: string;
  metrics?: string[];
  /** The words that are not those of any request for a report: after `/errand report`, the names of runs. */
  names: string[];
}

export function readReportRequest(text: string): ReportRequest {
  let rest = text.slice(0, 2000).replace(/[`*]/g, '');
  const [, run] = ONE_RUN.exec(rest) ?? [];
  if (run) return { quiet: false, names: [unquoted(run)] };
  const take = (clause: RegExp): string | undefined => {
    const found = clause.exec(rest);
    rest = rest.replace(clause, ' ');
    return found ? unquoted(found.slice(1).find(Boolean) ?? '') : undefined;
  };
  const quiet = take(QUIET) !== undefined;
  const [metrics, baseline, project] = [take(METRICS), take(BASELINE), take(PROJECT)];
  const words = rest.match(/"[^"]+"|“[^”]+”|\p{sc=Han}+|[^\s,，、;；:：?？!！。'’()（）\p{sc=Han}]+/gu) ?? [];
  const isPlain = (word: string): boolean =>
    PLAIN_WORDS.has(word.toLowerCase()) || !/[\p{L}\p{N}]/u.test(word.replace(PLAIN_HAN, ''));
  const names = words.map((word) => word.replace(/\.+$/, '')).filter((word) => !isPlain(word));
  return {
    quiet,
    project,
    // "Against the baseline" means the usual one, whatever it is called.
    baseline: baseline === 'baseline' ? undefined : baseline,
    metrics: metrics === undefined ? undefined : listed(metrics),
    names: names.map(unquoted),
  };
}

/** Every word must belong to such a request, so that "check the experiments tomorrow" stays a to-do. */
export function asksForReport(text: string): boolean {
  if (text.length > MAX_LENGTH) return false;
  if (ONE_RUN.test(text)) return true;
  return SUBJECT.test(text) && (CUE.test(text) || /[?？]$/.test(text)) && readReportRequest(text).names.length === 0;
}

/** What the words sent with a file say that it is for. */
export function purposeOfUpload(text: string): 'report' | 'other' | 'unsaid' {
  const start = text.slice(0, MAX_LENGTH);
  if (/\b(?:to-?dos?|todoist|remind|review|prd|research)\b|待办|待辦|提醒|复盘|復盤|调研/i.test(start)) return 'other';
  return SUBJECT.test(start) || /\b(?:training|baseline|metrics)\b|^\/errand report\b|训练|基线/i.test(start)
    ? 'report'
    : 'unsaid';
}

export function listed(names: string): string[] {
  return names
    .replace(/\.$/, '')
    .split(/,? and |\s*[,，、和]\s*/)
    .filter(Boolean)
    .slice(0, 50);
}

export function unquoted(name: string): string {
  return name.replace(/^["“]|["”]$/g, '');
}
