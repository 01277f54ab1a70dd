import { javascriptLanguage } from '@codemirror/lang-javascript';
import { classHighlighter, highlightCode } from '@lezer/highlight';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

function highlighted(code: string): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  highlightCode(
    code,
    javascriptLanguage.parser.parse(code),
    classHighlighter,
    (text, classes) => parts.push(classes ? <span class={classes}>{text}</span> : text),
    () => parts.push('\n'),
  );
  return parts;
}

/** Code to read and copy. */
export function CodeBlock({ label, code, plain }: { label: string; code: string; plain?: boolean }): VNode {
  const [caption, setCaption] = useState('Copy');
  useEffect(() => setCaption('Copy'), [code]);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(code);
      setCaption('Copied');
    } catch {
      setCaption('Not allowed: select it');
    }
  };
  return (
    <div class="code-block">
      <pre role="region" aria-label={label} tabIndex={0}>
        {plain ? code : highlighted(code)}
      </pre>
      <button onClick={copy} onBlur={() => setCaption('Copy')} aria-live="polite">
        {caption}
      </button>
    </div>
  );
}
