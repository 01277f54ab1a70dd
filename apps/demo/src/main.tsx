import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import { render } from 'preact';
import { App } from './app.tsx';
import './styles/theme.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/views.css';
import './styles/grid.css';
import './styles/code.css';

render(<App />, document.body);
