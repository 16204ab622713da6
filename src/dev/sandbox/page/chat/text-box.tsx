import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';

interface TextBoxProps {
  label: string;
  placeholder?: string;
  value: string;
  focused: boolean;
  onChange(value: string): void;
  onEnter(): void;
}

export function TextBox({ label, placeholder, value, focused, onChange, onEnter }: TextBoxProps): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focused) box.current?.focus();
  }, [focused]);

  function onKeyDown(event: KeyboardEvent): void {
    // With a Chinese input method, Enter first settles the characters being composed.
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    onEnter();
  }

  return (
    <textarea
      ref={box}
      rows={1}
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={onKeyDown}
    />
  );
}
