import { useId } from 'react';
import { grouped } from '../../src/text/phrases.ts';
import { Icon } from './icon.tsx';

export interface Choice<Value> {
  value: Value;
  text: string;
  count?: number;
}

/** One of a few, as radio buttons set side by side. */
export function Segments<Value extends string>(props: {
  label: string;
  choices: Choice<Value>[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}) {
  const name = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={props.label}>
      {props.choices.map(({ value, text, count }) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {text}
          {count !== undefined && <span className="count">{grouped(count)}</span>}
        </label>
      ))}
    </div>
  );
}

export function Search({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(text: string): void;
}) {
  return (
    <label className="search">
      <Icon name="audit" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}
