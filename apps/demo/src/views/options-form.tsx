import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { fieldsFor } from '../settings.ts';
import type { Attempt } from '../state/use-dataset.ts';

interface Props extends Attempt {
  action: string;
  onSubmit(attempt: Attempt): void;
}

/** How the file is read. Each field shows the name by which messages know it. */
export function OptionsForm({ source, settings, action, onSubmit }: Props): VNode {
  const [fields, setFields] = useState(settings.fields);
  useLayoutEffect(() => setFields(settings.fields), [settings.fields]);
  const draft = { ...settings, fields };
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit({ source, settings: draft });
  };
  return (
    <form class="options" onSubmit={submit}>
      {fieldsFor(source.file.name, draft).map(({ option, label, usual, choices }) => {
        const control = {
          'aria-label': label,
          value: fields[option] ?? '',
          onInput: ({ target }: Event) => setFields({ ...fields, [option]: (target as HTMLInputElement).value }),
        };
        return (
          <label key={option}>
            <span>
              {label} <code>{option}</code>
            </span>
            {choices ? (
              <select {...control}>
                <option value="">{usual}</option>
                {choices.map((choice) => (
                  <option key={choice.label}>{choice.label}</option>
                ))}
              </select>
            ) : (
              <input type="text" placeholder={usual} {...control} />
            )}
          </label>
        );
      })}
      <button class="primary">{action}</button>
    </form>
  );
}
