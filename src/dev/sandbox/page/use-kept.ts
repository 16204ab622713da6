import { type Dispatch, type SetStateAction, useEffect, useState } from 'react';

/** Text that outlasts its component and a reload of the tab. Mount the component afresh when `key` changes. */
export function useKeptText(key: string): [string, Dispatch<SetStateAction<string>>] {
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? '');
  useEffect(() => {
    try {
      if (text) sessionStorage.setItem(key, text);
      else sessionStorage.removeItem(key);
    } catch {
      // A paste that is too large to keep can still be sent.
    }
  }, [key, text]);
  return [text, setText];
}
