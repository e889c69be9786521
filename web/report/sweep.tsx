import type { SweepView } from '../../src/features/sweep/past-sweeps.ts';
import { Sweep } from '../sweeps/sweep.tsx';
import { mount } from '../ui/mount.tsx';
import { Frame, reportData } from './frame.tsx';

mount(
  <Frame>
    <Sweep view={reportData<SweepView>()} />
  </Frame>,
);
