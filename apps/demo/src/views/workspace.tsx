import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Position } from '../components/grid.tsx';
import type { Experiment } from '../reproduce.ts';
import type { Dataset, Loader } from '../state/use-dataset.ts';
import { Editor } from './editor.tsx';
import type { DraftsState } from './editor.tsx';
import { Export } from './export.tsx';
import { Pipeline } from './pipeline.tsx';
import { Plugins } from './plugins.tsx';
import { TableView } from './table-view.tsx';

const TABS = ['Pipeline', 'Table', 'Editor', 'Plugins', 'Export'] as const;
type Tab = (typeof TABS)[number];

interface Props {
  dataset: Dataset;
  loader: Loader;
  drafts: DraftsState;
}

/** The views of one file. A view is made when first shown, and keeps its state from then on. */
export function Workspace({ dataset, loader, drafts }: Props): VNode {
  const [tab, setTab] = useState<Tab>('Pipeline');
  const [position, setPosition] = useState<Position>({ row: 0, column: 0 });
  const [pluginsOff, setPluginsOff] = useState<readonly string[]>([]);
  const [experiment, setExperiment] = useState<Experiment>();
  const open = (next: Tab): void => {
    setTab(next);
    document.getElementById(`tab-${next}`)!.focus();
    scrollTo(0, 0);
  };
  useLayoutEffect(() => open('Pipeline'), []);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = TABS.indexOf(tab);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    open(TABS.at(next % TABS.length)!);
  };
  const inspect = (column: number): void => {
    setPosition({ row: 0, column });
    open('Table');
  };
  const views: Record<Tab, VNode> = {
    Pipeline: <Pipeline dataset={dataset} loader={loader} onInspect={inspect} />,
    Table: <TableView dataset={dataset} position={position} onMove={setPosition} />,
    Editor: <Editor dataset={dataset} drafts={drafts} pluginsOff={pluginsOff} onSuccess={setExperiment} />,
    Plugins: <Plugins dataset={dataset} off={pluginsOff} onChange={setPluginsOff} />,
    Export: <Export dataset={dataset} experiment={experiment} />,
  };
  // An unchanged node is not rendered again, so hidden views cost nothing while the table is moved through.
  const shown = useRef<Partial<Record<Tab, VNode>>>({}).current;
  shown[tab] = views[tab];

  return (
    <>
      <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {TABS.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            role="tab"
            aria-selected={name === tab}
            aria-controls={`panel-${name}`}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => open(name)}
          >
            {name}
          </button>
        ))}
      </div>
      {TABS.map((name) => (
        <div
          key={name}
          id={`panel-${name}`}
          class="panel"
          role="tabpanel"
          aria-labelledby={`tab-${name}`}
          hidden={name !== tab}
        >
          {shown[name]}
        </div>
      ))}
    </>
  );
}
