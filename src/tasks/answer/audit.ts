import { digest } from '../../text/digest.ts';
import type { Auditing } from '../common/audit.ts';
import { contradicted, inCase } from '../common/finding.ts';
import type { AnswerCase } from './case.ts';
import { assertionsIn } from './checks.ts';
import { expectedText, withClass } from './classes.ts';

/** Any check can be doubted, but only a class can be put right by a choice. */
export const answerAuditing: Auditing<AnswerCase> = {
  contradictions: (testCase, doubted) =>
    assertionsIn(testCase).flatMap((assertion, position) => {
      if (!doubted(position)) return [];
      const subject = inCase(testCase, assertion);
      return {
        positions: [position],
        verb: 'failed',
        finding: contradicted(testCase, [subject], subject.name),
      };
    }),
  turnedOver: (testCase, { instead }) => (instead ? withClass(testCase, instead) : undefined),
  editor(testCase) {
    const putClass = (name: unknown) => Object.assign(testCase, withClass(testCase, String(name)));
    return {
      digest: () => digest(testCase.checks),
      apply: (edit: { class: string }) => putClass(edit.class),
      snapshot: () => expectedText(testCase) ?? '',
      restore: putClass,
    };
  },
};
