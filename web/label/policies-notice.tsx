import { useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import { call } from '../shell/server.ts';
import { refresh, useCall } from '../shell/use-call.tsx';
import { Prose } from '../ui/notice.tsx';
import { setNotices, useLabelling } from './labelling.ts';

/** Production reads the policies, so they follow the labels only when someone says so. */
export function PoliciesNotice() {
  const { relabelled, queue } = useLabelling();
  const stale = useCall('policiesAreStale', {}).data || relabelled;
  const [outcome, setOutcome] = useState('');
  const write = () =>
    call('policies', {}).then(
      ({ files }) => {
        setOutcome(`Wrote ${files.join(' and ')}.`);
        setNotices({ relabelled: false });
        refresh();
      },
      (error: unknown) => setOutcome(messageOf(error)),
    );

  return (
    <>
      {stale && (
        <button type="button" disabled={queue.length > 0} onClick={write}>
          Write the policies from these labels
        </button>
      )}
      {outcome && (
        <p className="quiet small" role="status">
          <Prose text={outcome} />
        </p>
      )}
    </>
  );
}
