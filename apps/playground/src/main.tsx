import '@fontsource-variable/inter';
import { render } from 'preact';
import { App } from './shell/app';
import { startNavigation } from './shell/navigation';
import { restoreTheme } from './shell/theme';
import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';

restoreTheme();
startNavigation();
render(<App />, document.body);
