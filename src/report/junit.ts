import { escapeMarkup } from '../text/phrases.ts';
import { printable } from './terminal.ts';

export interface TestCase {
  name: string;
  output: string;
  failure?: string;
  /** Why it has no result. */
  skipped?: string;
}

export interface TestSuite {
  name: string;
  tests: TestCase[];
  output?: string;
}

function escaped(text: string): string {
  return escapeMarkup(printable(text.toWellFormed().replace(/[\ufffe\uffff]/g, '\ufffd')));
}

export function renderJunit(suites: TestSuite[]): string {
  const counts = (tests: TestCase[]) =>
    `tests="${tests.length}" failures="${tests.filter(({ failure }) => failure).length}"` +
    (tests.some(({ skipped }) => skipped)
      ? ` skipped="${tests.filter(({ skipped }) => skipped).length}"`
      : '');
  const lines = suites.flatMap(({ name: suite, tests, output: summary }) => [
    `  <testsuite name="${escaped(suite)}" ${counts(tests)}>`,
    ...tests.flatMap(({ name, output, failure, skipped }) => [
      `    <testcase classname="${escaped(suite)}" name="${escaped(name)}">`,
      // GitLab shows a failure's text, and not its message.
      ...(failure ? [`      <failure message="${escaped(failure)}">${escaped(output)}</failure>`] : []),
      ...(skipped ? [`      <skipped message="${escaped(skipped)}"/>`] : []),
      `      <system-out>${escaped(output)}</system-out>`,
      '    </testcase>',
    ]),
    ...(summary ? [`    <system-out>${escaped(summary)}</system-out>`] : []),
    '  </testsuite>',
  ]);
  const all = counts(suites.flatMap(({ tests }) => tests));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="mihenk" ${all}>`,
    ...lines,
    '</testsuites>\n',
  ].join('\n');
}
