import type { skillsEn } from './skills.en.ts';

export const skillsZh: typeof skillsEn = {
  file: {
    outside: (skill, path) => `${path} 是隐藏文件，或不在技能 ${skill} 的文件夹内。`,
    missing: (skill, path, files) => `技能 ${skill} 没有文件 ${path}。现有文件：${files.join('、') || 'SKILL.md'}。`,
    unreadable: (skill, path, reason) => `技能 ${skill} 的 ${path}：${reason}`,
  },

  problem: {
    unreadable: (cause) => `无法读取（${cause}）。`,
    brokenLink: '这个链接没有指向任何文件。',
    tooLarge: (megabytes) => `文件超过了 ${megabytes} MB 的上限。请把细节移到其他文件。`,
    tooManyFolders: (limit) => `查找了 ${limit} 个文件夹后已停止。请指定更靠近技能的文件夹。`,
    notText: '这不是文本文件。',
    noFrontmatter: '没有文件头，因此没有描述。请在开头的两行 --- 之间写上 name 和 description。',
    unclosed: 'YAML 文件头没有结束。请用一行 --- 收尾。',
    badYaml: (line, cause) => `第 ${line} 行的 YAML 无法解析：${cause}。`,
    noDescription: '没有描述。请在文件头里加上 description。',

    damaged: '有无法识别的字符。请另存为 UTF-8。',
    fileName: '请把文件命名为大写的 SKILL.md，否则其他程序找不到它。',
    unquoted: (key) => `${key} 的值已按纯文本读取。请给它加上引号。`,
    comment: 'YAML 会把描述中“ #”之后的内容当作注释。请给描述加上引号。',
    repeatedKey: (key) => `${key} 出现了不止一次，以最后一次为准。`,
    noName: '没有名称，已改用文件夹名。',
    badName: '名称应由 1 到 64 个小写字母、数字和不相连的连字符组成。',
    otherFolder: (folder) => `名称与文件夹“${folder}”不一致。`,
    longDescription: (limit) => `描述超过了 ${limit} 个字符。`,
    notList: (key) => `${key} 应是名称列表，其他内容已忽略。`,
    noBody: '文件头之后没有正文。',
    badSchema: '输入结构里没有任何输入项。请写成代码块里的 JSON Schema、列表或表格。',
    undeclared: (name) => `占位符 {{${name}}} 不在输入结构里。`,
    missingDependency: (name) => `它依赖的“${name}”不在已加载的技能里。`,
    duplicate: (winner) => `名称重复，实际使用的是 ${winner}。`,
    lastGood: (reason) => `最近一次修改有误，仍沿用之前的版本。${reason}`,
  },
};
