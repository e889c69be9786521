import { App } from './shell/app.tsx';
import { mount } from './ui/mount.tsx';

mount(<App />);
