import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { builtPath } from '../files/built-path.ts';
import { escapeMarkup } from '../text/phrases.ts';
import type { Block, Document } from './document.ts';

export interface Page {
  /** The built script and style sheet that draw it. */
  script: string;
  style: string;
  /** What the script shows. */
  data: unknown;
  /** The same in words, for a viewer that runs no script. Its first heading is the title. */
  document: Document;
}

/** One HTML file. Its policy lets nothing run but its own script, and lets it request nothing. */
export function renderHtml({ script, style, data, document }: Page): string {
  const heading = document.find((block) => block.type === 'heading');
  // Inside a script element, these two would end it or change where it ends.
  const code = script.replace(/<(?=\/script|!--)/gi, '\\x3C');
  const allowed = (text: string) => `'sha256-${hash('sha256', text, 'base64')}'`;
  const policy = `default-src 'none'; script-src ${allowed(code)}; style-src ${allowed(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeMarkup(heading ? titleOf(heading) : 'mihenk')}</title>
<style>${style}</style>
</head>
<body>
<div id="root"></div>
<noscript><main class="page prose">${document.map(blockHtml).join('\n')}</main></noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script type="module">${code}</script>
</body>
</html>
`;
}

function titleOf({ badge, text }: Block & { type: 'heading' }): string {
  return badge ? `${badge}: ${text}` : text;
}

function blockHtml(block: Block): string {
  const each = (tag: string, texts: string[]) =>
    texts.map((text) => `<${tag}>${escapeMarkup(text)}</${tag}>`).join('');
  switch (block.type) {
    case 'heading':
      return each('h2', [titleOf(block)]);
    case 'text':
      return each('p', [block.text]);
    case 'list':
      return `<ul>${each('li', block.items)}</ul>`;
    case 'table': {
      const rows = [each('th', block.head ?? []), ...block.rows.map((row) => each('td', row))];
      return `<table>${rows.map((cells) => `<tr>${cells}</tr>`).join('')}</table>`;
    }
    case 'verbatim':
      return each('pre', [block.text]);
    case 'next':
      return each('code', [block.command]);
  }
}

/** The built script and style sheet that draw this kind of report. */
export async function pageCode(type: 'verdict' | 'sweep'): Promise<{ script: string; style: string }> {
  const built = (ending: string) => readFile(builtPath('web', `${type}-report`, `report.${ending}`), 'utf8');
  return { script: await built('js'), style: await built('css') };
}
