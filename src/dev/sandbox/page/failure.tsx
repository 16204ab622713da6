import type { ReactNode } from 'react';

export function Failure({ text }: { text: string | undefined }): ReactNode {
  return (
    text && (
      <p className="failure" role="alert">
        {text}
      </p>
    )
  );
}
