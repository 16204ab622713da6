import { Unreadable } from './problems.ts';

/** Header names by field, best first: of "Date" and "Due date", the second is the due date. */
const HEADERS = {
  title:
    'title taskname tasktitle cardname task todo subject summary name item actionitem tasks todos content 标题 標題 任务名称 任務名稱 任务标题 任务名 任务 任務 待办事项 待辦事項 待办 待辦 事项 事項 主题 主題 名称 名稱 任务内容 工作内容 内容 內容',
  description:
    'description taskdescription carddescription notes note details detail comments comment body remarks content 描述 任务描述 说明 說明 备注 備註 附注 详情 詳情 任务内容 工作内容 内容 內容',
  due: 'due duedate dueat dueon dueby duedatetime deadline date datetime when enddate 截止日期 截止时间 截止時間 截止 到期日 到期日期 到期时间 到期時間 到期 期限 日期 结束日期',
  time: 'duetime time 截止时间 截止時間 到期时间 到期時間 时间 時間',
  zone: 'timezone zone tz 时区 時區',
  priority: 'priority prio importance 优先级 優先級 优先度 優先順序 重要性 重要程度 紧急程度',
  repeat: 'repeat repeats recurrence recurring rrule 重复 重複 重复规则 重复周期',
  tags: 'tags tag labels label categories category 标签 標籤 分类 分類 类别 類別',
  status: 'status state 状态 狀態 任务状态 完成状态 完成情况',
  done: 'done completed complete isdone iscompleted duecomplete 是否完成 已完成 完成',
  completedAt:
    'completedat completedon datecompleted completeddate completedtime doneat finishedat finishedon resolved resolvedat resolveddate resolutiondate closedat closedon closeddate 解决时间 解决日期 实际完成时间 实际完成日期',
  resolution: 'resolution statereason 解决结果',
  cancelled: 'canceled cancelled canceledat cancelledat 取消时间',
  percent: '%complete percentcomplete progress 完成百分比 进度 進度',
  archived: 'archived isarchived',
  allDay: 'isallday allday alldayevent 全天 全天事件',
  reminder: 'reminder reminders reminderdate remindat duereminder 提醒 提醒日期',
  reminderTime: 'remindertime 提醒时间',
  reminderOn: 'reminderon/off 提醒开/关',
  snoozedUntil: 'snoozeduntil',
  paused: 'paused',
  alsoArchive: 'archivesfinished',
  link: 'link url cardurl 链接 連結 鏈接 网址 網址',
} as const;

export type Field = keyof typeof HEADERS | 'rowType' | 'dateLanguage' | 'deadline' | 'list';
export type App = 'todoist' | 'ticktick' | 'trello' | 'asana' | 'outlook' | 'calendar';

/** An app is known by any one group of `marks`. Its `headers` mean something else, or nothing, in other files. */
const APPS: { app: App; marks: string[]; headers: Partial<Record<Field, string>> }[] = [
  {
    app: 'todoist',
    marks: ['type content'],
    headers: { rowType: 'type', dateLanguage: 'datelang', deadline: 'deadline' },
  },
  {
    app: 'ticktick',
    marks: ['listname title foldername', 'listname title isallday'],
    headers: { list: 'listname', deadline: 'startdate' },
  },
  { app: 'trello', marks: ['cardname'], headers: { list: 'listname' } },
  { app: 'asana', marks: ['taskid createdat name', 'name section/column'], headers: { list: 'section/column' } },
  // An event is due when it starts. One of a whole day ends on the next.
  {
    app: 'calendar',
    marks: ['startdate alldayevent', '开始日期 全天事件'],
    headers: { due: 'duedate 截止日期 startdate 开始日期', time: 'starttime 开始时间' },
  },
  // In other Chinese lists, 完成日期 is as often the deadline.
  { app: 'outlook', marks: ['提醒开/关', 'reminderon/off'], headers: { completedAt: 'datecompleted 完成日期' } },
];

export interface Columns {
  app: App | null;
  /** Positions by field. Only descriptions and tags may have several. */
  positions: Map<Field, number[]>;
}

const KNOWN_NAMES = new Set(Object.values(HEADERS).flatMap((names) => names.split(' ')));
const TITLE_NAMES = new Set(HEADERS.title.split(' '));

/** "Due_Date", "due date*" and "Due date (optional)" are one name. */
function nameOf(header: string): string {
  return header
    .slice(0, 80)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\(.*\)|[\s\p{Cf}_\-.:*?#'"]/gu, '');
}

/** How much a row looks like the header: 0 without a title column. A heading such as "Tasks" alone counts least. */
export function headerScore(cells: string[]): number {
  const names = new Set(cells.filter(Boolean).map(nameOf));
  const known = [...names].filter((name) => KNOWN_NAMES.has(name));
  return known.some((name) => TITLE_NAMES.has(name)) ? 2 * known.length + Math.sign(names.size - 1) : 0;
}

export function findColumns(header: string[], row: number): Columns {
  const names = header.map(nameOf);
  const { app = null, headers = {} } =
    APPS.find(
      ({ app, marks }) =>
        marks.some((group) => group.split(' ').every((name) => names.includes(name))) &&
        !(app === 'todoist' && names.includes('title')),
    ) ?? {};
  const positions = new Map<Field, number[]>();
  const taken = new Set<number>();
  // The app's own fields choose first, and by its own names.
  const fields = Object.entries({ ...headers, ...HEADERS, ...headers }) as [Field, string][];

  for (const [field, synonyms] of fields) {
    const matches = synonyms
      .split(' ')
      .flatMap((synonym) => names.flatMap((name, index) => (name === synonym && !taken.has(index) ? [index] : [])));
    const [best, second] = matches;
    if (best === undefined) continue;
    const takesAll = field === 'description' || field === 'tags';
    if (!takesAll && second !== undefined && header[best]?.toLowerCase() === header[second]?.toLowerCase()) {
      throw new Unreadable({ kind: 'duplicate_column', row, column: header[best] ?? '' });
    }
    const chosen = takesAll ? matches.toSorted((a, b) => a - b) : [best];
    positions.set(field, chosen);
    for (const index of chosen) taken.add(index);
  }

  // With no column of dates beside it, "Time" or 时间 holds the whole due date.
  const time = positions.get('time');
  if (time && !positions.has('due')) positions.set('due', time).delete('time');
  return { app, positions };
}
