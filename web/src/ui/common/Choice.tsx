import { useId } from "preact/hooks";

interface Props<T> {
  label: string;
  options: [value: T, label: string][];
  value: T;
  onChange(value: T): void;
}

/** A row of radio buttons. */
export function Choice<T>({ label, options, value, onChange }: Props<T>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {text}
        </label>
      ))}
    </div>
  );
}
