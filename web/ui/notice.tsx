import { type ReactNode, useState } from 'react';
import { Icon, type IconName } from './icon.tsx';

/** The page's fields, by the flags that they stand for. */
const FIELDS: Record<string, string> = {
  '--max-cost': 'Stop at',

  '--accept-from': 'Accept grades from',
  '--accept': 'Words that accept',
  '--column': 'Columns',
  '--ignore': 'Leave out',
  '--encoding': 'Encoding',
  '--sheet': 'Sheet',
  '--catalog': 'Catalogue',
  '--overwrite': 'Replace labels',
};

/** A message that the command gives too, with its `commands` set as code and its flags named as the page names them. */
export function Prose({ text }: { text: string }) {
  const inPageWords = (part: string) =>
    part
      .replace(/(?<= )--[a-z]+(-[a-z]+)*/g, (flag) =>
        FIELDS[flag] ? `"${FIELDS[flag]}"` : `the command's ${flag}`,
      )
      .replace('Run the same command', 'Start it again');
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : inPageWords(part)));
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
