export const skillsEn = {
  file: {
    outside: (skill: string, path: string) => `${path} is hidden, or outside the folder of the skill ${skill}.`,
    missing: (skill: string, path: string, files: string[]) =>
      `The skill ${skill} has no file ${path}. It has ${files.join(', ') || 'only its SKILL.md'}.`,
    unreadable: (skill: string, path: string, reason: string) => `${path} of the skill ${skill}: ${reason}`,
  },

  problem: {
    unreadable: (cause: string) => `It cannot be read (${cause}).`,
    brokenLink: 'It is a link that leads nowhere.',
    tooLarge: (megabytes: number) => `It is over the limit of ${megabytes} MB. Move the detail to other files.`,
    tooManyFolders: (limit: number) => `The search stopped after ${limit} folders. Name a folder nearer the skills.`,
    notText: 'It is not a text file.',
    noFrontmatter: 'It has no frontmatter, so no description. Begin it with name and description between --- lines.',
    unclosed: 'Its YAML frontmatter has no end. Close it with a --- line.',
    badYaml: (line: number, cause: string) => `Its YAML cannot be read at line ${line}: ${cause}.`,
    noDescription: 'It has no description. Add one to the frontmatter.',

    damaged: 'Some characters could not be read. Save it as UTF-8.',
    fileName: 'Name the file SKILL.md, in capitals, or other programs will miss it.',
    unquoted: (key: string) => `The value of ${key} was read as plain text. Put it in quotes.`,
    comment: 'YAML takes the description from " #" onwards for a comment. Put it in quotes.',
    repeatedKey: (key: string) => `${key} is given more than once. The last is used.`,
    noName: 'It has no name, so the folder’s is used.',
    badName: 'The name should be 1 to 64 lower-case letters, digits and single hyphens.',
    otherFolder: (folder: string) => `The name differs from its folder, “${folder}”.`,
    longDescription: (limit: number) => `The description is longer than ${limit} characters.`,
    notList: (key: string) => `${key} should be a list of names. What is not a name was left out.`,
    noBody: 'It has no instructions after the frontmatter.',
    badSchema: 'The input schema names no inputs. Write JSON Schema in a code block, a list or a table.',
    undeclared: (name: string) => `The placeholder {{${name}}} is not in the input schema.`,
    missingDependency: (name: string) => `It depends on “${name}”, which is not among the skills loaded.`,
    duplicate: (winner: string) => `Duplicate name: ${winner} is used in its place.`,
    lastGood: (reason: string) => `The latest edit is broken, so the version before it is kept. ${reason}`,
  },
};
