/** The baseline's figure, then the candidate's. */
export function FromTo({ from, to }: { from: string; to: string }) {
  return (
    <span className={from === to ? 'from-to same' : 'from-to'}>
      <span>{from}</span>
      <span aria-hidden="true">→</span>
      <span className="unseen"> to </span>
      <b>{to}</b>
    </span>
  );
}
