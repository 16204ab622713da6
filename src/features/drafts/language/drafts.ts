import type { Destination } from '../../../../servers/drafts/contract/draft.ts';
import type { ExportFormat } from '../../../lib/markdown/export/index.ts';

/** Longer texts are only ever instructions, and only their start is tested. */
const MAX_COMMAND_LENGTH = 200;

/** What is asked of one draft. Each action is the workflow `drafts.ACTION`. */
export type DraftAction =
  | { action: 'open'; destination?: Destination }
  | { action: 'export'; format: ExportFormat }
  | { action: 'diff'; from?: number; to?: number }
  | { action: 'rollback'; version?: number }
  | { action: 'versions' | 'regenerate' | 'withdraw' | 'confirm' };

export const POLITE = /^(?:(?:please|can you|could you|now)[ ,]+|请你?|帮我|麻烦你?)+/i;
const IT = '(?: (?:it|this|that|(?:the|this) (?:draft|report|review|document|doc)))?';
const ZH_IT = '(?:把(?:它|草稿|这份草稿|文档|周报|复盘))?';
const VERSION = String.raw`(?:version |v|版本 ?|第 ?)?([1-9]\d{0,5})(?: ?版)?`;
const FORMAT = '(markdown|md|word|docx?|pdf)';
export const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`, 'i');

const EXPORT = whole(
  `(?:export|download|save|send)${IT}(?: (?:as|to|in))?(?: an?)? ${FORMAT}(?: (?:file|document))?|${ZH_IT}(?:导出|下载)(?:为|成|到)? ?${FORMAT} ?(?:文件|文档|格式)?|(?:export|导出)${IT}`,
);
const DIFF = whole(
  `(?:(?:show (?:me )?)?(?:the )?(?:diff|changes)|what changed|(?:查看|看看|显示)?(?:差异|改动|对比))(?: ?(?:from |since |with |between )?${VERSION}(?: ?(?:to|and|和|到)? ?\\b${VERSION})?)?`,
);
const ROLL_BACK = whole(
  `(?:roll${IT} ?back|revert|restore|go back|undo|${ZH_IT}(?:回滚|回退|恢复|撤销))${IT}(?: ?(?:to |到|至)? ?(?:${VERSION}|(?:the )?(?:previous|last) version|上一个?版本?))?`,
);
const PUBLISH = whole(
  `(?:publish|post|${ZH_IT}(?:发布|发))${IT} ?(?:to|in|on|到|至) ?(.+)|(?:publish|open|show|preview|edit|发布|打开|预览|编辑)${IT}`,
);
const PLAIN: [RegExp, 'versions' | 'regenerate' | 'withdraw' | 'confirm'][] = [
  [whole('(?:show (?:the )?|list )?(?:versions|history|version history)|(?:查看)?(?:历史)?版本(?:历史)?'), 'versions'],
  [whole(`regenerate${IT}|${ZH_IT}重新生成(?:一下|草稿)?`), 'regenerate'],
  [whole(`(?:withdraw|unpublish|retract)${IT}|${ZH_IT}(?:撤回|撤下|下架|取消发布|撤回发布)`), 'withdraw'],
  [whole('confirm (?:the |these |that )?(?:figures?|numbers?)|确认(?:这些|这个)?数字'), 'confirm'],
];

export function bare(text: string): string {
  return text
    .slice(0, MAX_COMMAND_LENGTH + 1)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(POLITE, '')
    .replace(/(?:,? please)?[.!?。！？]?$/i, '');
}

export function readDraftAction(text: string): DraftAction | null {
  const said = bare(text);
  const numbered = (digits: string | undefined): number | undefined => (digits ? Number(digits) : undefined);
  const exported = EXPORT.exec(said);
  if (exported) {
    const format = (exported[1] ?? exported[2] ?? 'md').toLowerCase();
    return { action: 'export', format: format === 'pdf' ? 'pdf' : format.startsWith('m') ? 'md' : 'docx' };
  }
  const diff = DIFF.exec(said);
  if (diff) return { action: 'diff', from: numbered(diff[1]), to: numbered(diff[2]) };
  const back = ROLL_BACK.exec(said);
  if (back) return { action: 'rollback', version: numbered(back[1]) };
  const publish = PUBLISH.exec(said);
  if (publish) {
    const destination = publish[1] === undefined ? undefined : readDestination(publish[1]);
    return destination === null ? null : { action: 'open', destination };
  }
  const action = PLAIN.find(([pattern]) => pattern.test(said))?.[1];
  return action ? { action } : null;
}

/** People say these to each other too. */
const EVERYDAY = whole(
  `(?:undo|go back|restore|open|show|edit|post|changes|history|what changed|${ZH_IT}(?:撤销|恢复)|打开|编辑|改动|看看改动)${IT}`,
);

/** Under a draft's preview, whether the words can only be meant for Errand. */
export function isPlainlyAboutDraft(text: string): boolean {
  return readDraftAction(text) !== null && !EVERYDAY.test(bare(text));
}

function readDestination(place: string): Destination | null {
  const channel = /^<#([CG]\w+)(?:\|[^>]*)?> ?(?:channel|频道)?$/.exec(place)?.[1];
  if (channel) return { kind: 'channel', channel };
  if (/^(?:yuque|语雀)上?$/i.test(place)) return { kind: 'yuque' };
  return /^(?:(?:the |a )?folder|文件夹)$/i.test(place) ? { kind: 'folder' } : null;
}

/** Where a request for a document says to publish it: "… and publish it to Yuque", "…确认后发布到语雀". */
export function destinationIn(text: string): Destination | null {
  const place =
    /(?:\b(?:publish|post|send)(?: it| that)? (?:to|in|on)|发布?[到至]) ?(<#[^>]{1,100}>|yuque|语雀|(?:the |a )?folder|文件夹)/i.exec(
      text,
    )?.[1];
  return place ? readDestination(place) : null;
}

const LIST = whole(
  '(?:/errand )?drafts|(?:(?:show|list)(?: me)? )?(?:my |the |all )?drafts|(?:查看|看看|列出)?(?:我的)?草稿(?:箱|列表)?',
);
const NAMED = /^(?:\/errand )?(?:drafts )?(.{0,20}?) ?(?:(?:\bdrafts?|草稿) ?#?([1-9]\d{0,8})(?!\d))[ :：,，]*(.*)$/i;
const VERB_FIRST = /^(?:\/errand )?drafts ([a-z]+) #?([1-9]\d{0,8})\b ?(.*)$/i;

export function asksForList(text: string): boolean {
  return LIST.test(bare(text));
}

/** "drafts 3 export pdf", "export draft 3 as Word", "撤回草稿 3". */
export function readNamedDraft(text: string): (DraftAction & { draft: number }) | null {
  const said = bare(text);
  const [, before = '', number, after = ''] = NAMED.exec(said) ?? VERB_FIRST.exec(said) ?? [];
  if (!number) return null;
  const action = readDraftAction(
    [before.replace(/^把$/, ''), after].join(/\p{sc=Han}$/u.test(before) ? '' : ' ').trim() || 'open',
  );
  return action && { ...action, draft: Number(number) };
}
