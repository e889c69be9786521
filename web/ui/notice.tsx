import { type ReactNode, useState } from 'react';
import { Icon, type IconName } from './icon.tsx';

/** A message's text, with its `commands` set as code. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

const ICONS = { info: 'info', good: 'check', warning: 'alert', bad: 'alert' } as const;

export function Notice(props: { tone?: keyof typeof ICONS; children: ReactNode; actions?: ReactNode }) {
  const { tone = 'info', children, actions } = props;
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={ICONS[tone]} />
      <div className="notice-text">{children}</div>
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}

/** A command line, ready to copy. */
export function Command({ line }: { line: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () =>
    navigator.clipboard.writeText(line).then(
      () => setCopied(line),
      () => setCopied(undefined),
    );
  return (
    <span className="command">
      <code>{line}</code>
      <button
        type="button"
        className="plain"
        aria-label={copied === line ? 'Copied' : `Copy ${line}`}
        onClick={copy}
      >
        <Icon name={copied === line ? 'check' : 'copy'} />
      </button>
    </span>
  );
}

/** A view with nothing to show yet, and how to get something. */
export function Empty(props: { icon: IconName; title: string; text: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon name={props.icon} />
      </span>
      <h1>{props.title}</h1>
      <p>
        <Prose text={props.text} />
      </p>
      <div className="actions">{props.children}</div>
    </div>
  );
}
