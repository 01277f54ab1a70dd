import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

interface Props<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange(value: NoInfer<T>): void;
}

/** One choice among a few, as radio buttons. */
export function Segments<T extends string>({ label, options, value, onChange }: Props<T>): VNode {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {option}
        </label>
      ))}
    </div>
  );
}
