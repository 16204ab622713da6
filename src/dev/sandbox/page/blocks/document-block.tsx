import { Component, type ReactNode } from 'react';
import { type Block as LibraryBlock, Message } from 'slack-blocks-to-jsx';
import type { Block } from '../../content/block-types.ts';
import { visibleText } from '../../content/visible-text.ts';

/**
 * Markdown, task cards and plans. The library reports no clicks, so it draws only blocks that have none. Their
 * insides are checked loosely, so one that it cannot draw falls back to its text.
 */
export class DocumentBlock extends Component<{ block: Block }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const blocks = [this.props.block];
    if (this.state.failed) return <div className="text">{visibleText({ blocks })}</div>;
    return <Message blocks={blocks as LibraryBlock[]} name="Errand" logo="/icon.svg" theme="light" withoutWrapper />;
  }
}
