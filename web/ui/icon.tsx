const PATHS = {
  verdict: 'M8 2v12M5 14h6M3 4h10M3 4l-2 5a2.2 2.2 0 0 0 4 0zM13 4l-2 5a2.2 2.2 0 0 0 4 0z',
  review:
    'M1.5 8s2.4-4.5 6.5-4.5 6.5 4.5 6.5 4.5-2.4 4.5-6.5 4.5-6.5-4.5-6.5-4.5zM8 10a2 2 0 1 0 0-4 2 2 0 0 0 0 4z',
  label: 'M2 2h5.5l6.5 6.5-5.5 5.5-6.5-6.5zM5.2 5.2h.01',
  audit: 'M7 12a5 5 0 1 0 0-10 5 5 0 0 0 0 10zM14 14l-3.4-3.4',
  variants: 'M8 14.5v-4.5l-4.5-4v-4M8 10l4.5-4v-4M1.5 4l2-2 2 2M10.5 4l2-2 2 2',
  sweeps: 'M2 4h7M12 4h2M2 12h2M7 12h7M10.5 2v4M5.5 10v4M2 8h12',
  history: 'M8 14.5a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM8 4.5v3.5l2.5 1.5',
  holdout: 'M3 7h10v7h-10zM5 7v-2a3 3 0 0 1 6 0v2',
  import: 'M8 2v8M4.5 6.5l3.5 3.5 3.5-3.5M2.5 10.5v3h11v-3',
  check: 'M3 8.5l3.5 3.5 6.5-8',
  cross: 'M4 4l8 8M12 4l-8 8',
  swap: 'M2.5 5h11M10.5 2l3 3-3 3M13.5 11h-11M5.5 8l-3 3 3 3',
  level: 'M3 6h10M3 10h10',
  dash: 'M4 8h8',
  up: 'M8 13v-10M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  left: 'M10 3l-5 5 5 5',
  right: 'M6 3l5 5-5 5',
  alert: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h.01',
  info: 'M8 14.5a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM8 7.5v3.5M8 5h.01',
  basket: 'M1.5 6.5h13l-1.5 7h-10zM5 6.5l2-4M11 6.5l-2-4',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  circle: 'M8 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8z',
};

export type IconName = keyof typeof PATHS;

/** Decoration: the words beside it carry the meaning. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** A touchstone with two streaks: the known metal and the one on trial. */
export function Brand() {
  return (
    <span className="brand">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <rect width="24" height="24" rx="7" />
        <path d="M6.5 16.5l5-9M12.5 16.5l5-9" />
      </svg>
      mihenk
    </span>
  );
}
