import type { ComponentChildren, VNode } from 'preact';

interface Props {
  title: string;
  note?: ComponentChildren;
  /** Beside the title. */
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, note, tools, children }: Props): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p class="note">{note}</p>}
        </div>
        {tools}
      </header>
      {children}
    </section>
  );
}

/** What the colours of a chart mean: a custom property for each name. */
export function Legend({ colours }: { colours: Readonly<Record<string, string>> }): VNode {
  return (
    <ul class="legend">
      {Object.entries(colours).map(([name, colour]) => (
        <li key={name}>
          <i style={{ background: colour }} />
          {name}
        </li>
      ))}
    </ul>
  );
}
