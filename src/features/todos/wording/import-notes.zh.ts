import type { ImportNote, ImportNoteCatalogue } from './import-notes.en.ts';

const READINGS: Record<string, string> = {
  high: '高',
  medium: '中',
  low: '低',
  open: '未完成',
  done: '已完成',
  archived: '已归档',
};

const list = ({ values, hasMore }: ImportNote, write = (value: string, _reading: string) => `“${value}”`): string =>
  values.map(([value, reading]) => write(value, reading)).join('、') + (hasMore ? '等' : '');
const readings = (note: ImportNote): string =>
  list({ ...note, values: note.values.toSorted() }, (value, reading) => `${value} 为${READINGS[reading]}`);

export const importNotesZh: ImportNoteCatalogue = {
  scale: (note) => `“${note.column}”列的数字含义是推测的：${readings(note)}。如果不对，请把这一列改成文字。`,
  date_order: ({ column, values: [[value, day] = ['', '']] }) =>
    `“${column}”列的月、日顺序按你的 Slack 语言判断：${value} 读作 ${day}。`,
  unknown_status: (note) => `无法识别的状态会按未完成导入：${list(note)}。`,
  finished_list: (note) => `${list(note)}里的卡片会按已完成导入。`,
  range: (note) => `“${note.column}”列的日期范围以结束日期为截止日期：${list(note)}。`,
  not_kept: (note) => `“${note.column}”列的这些内容无法保留：${list(note)}。`,
  untitled: (note) => `没有标题的行不会导入：第 ${list(note, (row) => row)} 行。`,
  sheets_read: (note) => `读取的工作表：${list(note, (name, count) => `“${name}”（${count} 条）`)}。`,
  sheets_left: (note) => `隐藏的或没有待办清单的工作表不会导入：${list(note)}。`,
};
