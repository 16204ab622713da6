import type { ImportProblem, ImportProblemCatalogue } from './import-problems.en.ts';

const NOT_CSV: Record<ImportProblem<'not_csv'>['format'], string> = {
  spreadsheet: '工作簿只支持 .xlsx 文件，不支持 .xls 或 .ods。请另存为 .xlsx 或“CSV UTF-8”再上传。',
  zip: '这是 ZIP 压缩包，不是 CSV 文件。请解压后逐个上传 CSV 文件。',
  pdf: '这是 PDF，不是 CSV 文件。请把清单导出为 CSV 再上传。',
  calendar: '这是 iCalendar 文件，目前只能导入 CSV 和 .xlsx。请把清单导出为 CSV 再上传。',
  other: '这不是 CSV 文件。请把清单另存为“CSV UTF-8”再上传。',
};

const at = ({ row, column }: { row: number; column: string }): string => `第 ${row} 行“${column}”列`;

export const onSheetZh = (sheet: string, problem: string): string => `工作表“${sheet}”：${problem}`;

export const importProblemsZh: ImportProblemCatalogue = {
  too_large: ({ limitBytes }) => `文件超过了 ${limitBytes / 2 ** 20} MB 的上限。请拆成几个小文件。`,
  too_many_rows: ({ limit }) => `文件超过了 ${limit} 行的上限。请拆成几个小文件。`,
  not_csv: ({ format }) => NOT_CSV[format],
  large_workbook: ({ limitBytes }) =>
    `文件内容过多，解压后的上限是 ${limitBytes / 2 ** 20} MB。请把清单复制到新的工作簿。`,
  encrypted_workbook: () => '文件设有密码。请另存一份不带密码的再上传。',
  damaged_workbook: () => '文件已损坏或不完整。请打开工作簿，重新保存后再上传。',
  not_calculated: (cell) => `${at(cell)}：公式没有保存计算结果。请用表格软件打开并保存。`,
  bad_formula: (cell) => `${at(cell)}：公式的结果是 ${cell.value}。请改正，或清空这个单元格。`,
  no_todos: () => '文件里没有待办。请先写一行表头（如“标题,截止日期”），下面每行一条待办。',
  no_header: ({ row, value }) =>
    `没有找到标题列：第 ${row} 行是“${value}”。请在待办上方加一行表头，并把其中一列命名为“标题”。`,
  bad_encoding: ({ row }) => `第 ${row} 行有无法识别的字符。请重新输入，并另存为“CSV UTF-8”。`,
  unclosed_quote: ({ row }) => `第 ${row} 行的引号没有闭合。请补上或删掉这个引号。`,
  extra_cells: ({ row, value }) =>
    `第 ${row} 行的单元格比表头多，多出了“${value}”。请给这一列加上列名，或给含分隔符的文字加上英文双引号。`,
  duplicate_column: ({ row, column }) => `第 ${row} 行有两列都叫“${column}”。请删除或重命名其中一列。`,
  missing_title: (cell) => `${at(cell)}：标题为空。请填写标题，或删除这一行。`,
  too_long: (cell) => `${at(cell)}：“${cell.value}”超过了 ${cell.limit} 个字符。请缩短。`,
  bad_date: (cell) => `${at(cell)}：无法把“${cell.value}”识别为日期。请写成 2027-01-31 或 2027-01-31 15:00。`,
  ambiguous_date: (cell) => `${at(cell)}：“${cell.value}”可能是 ${cell.readings.join(' 或 ')}。请按年-月-日写明。`,
  bad_time: (cell) => `${at(cell)}：无法把“${cell.value}”识别为时间。请写成 15:00。`,
  bad_zone: (cell) => `${at(cell)}：无法识别时区“${cell.value}”。请使用 Asia/Shanghai 这样的名称。`,
  bad_repeat: (cell) => `${at(cell)}：不支持“${cell.value}”这种重复方式。请写成“每周一”或 FREQ=WEEKLY;BYDAY=MO。`,
  needs_date: (cell) => `${at(cell)}：“${cell.value}”需要截止日期。请给这一行加上日期，或清空这个单元格。`,
  bad_priority: (cell) => `${at(cell)}：“${cell.value}”不是优先级。请使用高、中或低。`,
  bad_status: (cell) => `${at(cell)}：“${cell.value}”不是状态。请使用未完成、已完成或已归档。`,
  bad_link: (cell) => `${at(cell)}：“${cell.value}”不是网址。请以 https:// 开头，或清空这个单元格。`,
  bad_row_type: (cell) => `${at(cell)}：“${cell.value}”不是 Todoist 的行类型。请使用 task、section 或 note。`,
};
