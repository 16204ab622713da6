import type { View, ViewContent } from '../content/block-types.ts';
import { randomId } from '../identity.ts';
import { SlackError } from '../slack-error.ts';
import type { Store } from './store.ts';
import type { Table } from './table.ts';

const MAX_STACKED_MODALS = 3;

/** Each person's App Home and stack of open modals. */
export class Views {
  readonly #homes: Table<View>;
  readonly #stacks = new Map<string, View[]>();
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
    this.#homes = store.table('homes');
  }

  home(user: string): View | undefined {
    return this.#homes.get(user);
  }

  modal(user: string): View | undefined {
    return this.#stack(user).at(-1);
  }

  publish(user: string, content: ViewContent): View {
    const view = identify(content, this.home(user)?.id);
    this.#homes.set(user, view);
    return view;
  }

  open(user: string, content: ViewContent): View {
    this.clear(user);
    return this.push(user, content);
  }

  push(user: string, content: ViewContent): View {
    if (this.#stack(user).length === MAX_STACKED_MODALS) throw new SlackError('push_limit_reached');
    const view = identify(content);
    this.#setStack(user, [...this.#stack(user), view]);
    return view;
  }

  findModal(matches: (view: View) => boolean): { user: string; view: View } | undefined {
    for (const [user, stack] of this.#stacks) {
      const view = stack.find(matches);
      if (view) return { user, view };
    }
    return undefined;
  }

  update(user: string, id: string, content: ViewContent): View {
    const view = identify(content, id);
    this.#change(user, id, () => [view]);
    return view;
  }

  showErrors(user: string, id: string, errors: Record<string, string>): void {
    this.#change(user, id, (view) => [{ ...view, errors }]);
  }

  close(user: string, id: string): void {
    this.#change(user, id, () => []);
  }

  clear(user: string): void {
    this.#setStack(user, []);
  }

  #change(user: string, id: string, replacement: (view: View) => View[]): void {
    const stack = this.#stack(user).flatMap((view) => (view.id === id ? replacement(view) : [view]));
    this.#setStack(user, stack);
  }

  #stack(user: string): View[] {
    return this.#stacks.get(user) ?? [];
  }

  #setStack(user: string, stack: View[]): void {
    this.#stacks.set(user, stack);
    this.#store.changed();
  }
}

function identify(content: ViewContent, id: string = randomId('V')): View {
  return { ...content, id, hash: randomId('') };
}
