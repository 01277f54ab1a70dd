import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers, WidgetType } from '@codemirror/view';
import type { DecorationSet } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { render } from 'preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Outcome } from '../worker/evaluate.ts';
import { Alert } from './status.tsx';

type Failure = Outcome['failure'];

class FailureWidget extends WidgetType {
  private readonly failure: Failure;

  constructor(failure: Failure) {
    super();
    this.failure = failure;
  }

  toDOM(): HTMLElement {
    const element = document.createElement('div');
    render(<Alert failure={this.failure} />, element);
    return element;
  }
}

const setFailure = StateEffect.define<Failure>();

/** Marks the line that failed and puts the message under it, until the next edit or run. */
const failureMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(setFailure));
    if (!effect) return docChanged ? Decoration.none : marks;
    const failure: Failure = effect.value;
    if (!failure?.line) return Decoration.none;
    const line = newDoc.line(Math.min(failure.line, newDoc.lines));
    return Decoration.set([
      Decoration.line({ class: 'failed-line' }).range(line.from),
      Decoration.widget({ widget: new FailureWidget(failure), block: true, side: 1 }).range(line.to),
    ]);
  },
  provide: (field) => EditorView.decorations.from(field),
});

interface Props {
  code: string;
  failure: Failure;
  onChange(code: string): void;
  onRun(code: string): void;
}

/** Tab is left to the browser, so that the keyboard is never trapped here. */
export function CodeEditor(props: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const run = ({ state }: EditorView): boolean => (latest.current.onRun(state.doc.toString()), true);
    view.current = new EditorView({
      parent: parent.current!,
      doc: props.code,
      extensions: [
        keymap.of([{ key: 'Mod-Enter', run }, ...defaultKeymap, ...historyKeymap]),
        [history(), lineNumbers(), indentOnInput(), bracketMatching(), EditorView.lineWrapping],
        [javascript(), syntaxHighlighting(classHighlighter), failureMarks],
        EditorView.contentAttributes.of({ 'aria-label': 'Code' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    return () => view.current!.destroy();
  }, []);

  // Code from outside goes in as an edit, so that it can be undone.
  useLayoutEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== props.code)
      view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: props.code } });
  }, [props.code]);

  useLayoutEffect(() => view.current!.dispatch({ effects: setFailure.of(props.failure) }), [props.failure]);

  return <div class="code-editor" ref={parent} />;
}
