import { withCommonWording } from '../../src/core/wording/index.ts';

const en = {
  replacedPost: (version: number, url: string) => `This document was replaced by its version ${version}: ${url}`,
  withdrawnPost: 'This document was withdrawn.',
  byline: (person: string, version: number) => `Published by ${person} · version ${version}`,
};

const zh: typeof en = {
  replacedPost: (version, url) => `本文档已被版本 ${version} 取代：${url}`,
  withdrawnPost: '本文档已撤回。',
  byline: (person, version) => `由 ${person} 发布 · 版本 ${version}`,
};

/** What stands in a channel around a published document. */
export const { messages } = withCommonWording({ en: { post: en }, zh: { post: zh } });

export type Messages = ReturnType<typeof messages>;
