import type { ComparisonInContext } from '../../core/comparison.ts';
import { shellWord } from '../../text/phrases.ts';
import { isGate } from '../../verdict/plan.ts';
import type { Block } from '../document.ts';
import { savingOf } from './notes.ts';
import { askingCommand, turnsOnRate } from './phrases.ts';

type NextStep = Block & { type: 'next' };

function step(command: string, why: string): NextStep {
  return { type: 'next', command: `mihenk ${command}`, why };
}

/** The one command that the reader of a verdict should run next, if there is any. */
export function nextStep(result: ComparisonInContext): NextStep | undefined {
  const { standalone, reason, plan } = result;
  if (reason === 'identical') return undefined;
  if (!standalone) return nextInProject(result);
  if (!standalone.arguments) return undefined;
  const toReport = `${askingCommand(standalone.arguments, plan)} --report verdict.html`;
  return (
    (result.met ? undefined : otherQuestion(result, standalone.arguments)) ??
    (standalone.hasReport ? undefined : step(toReport, 'see the cases side by side'))
  );
}

function nextInProject(result: ComparisonInContext): NextStep {
  const { reason, verdict, plan, met } = result;
  const [a, b] = [result.baseline.variant, result.candidate.variant].map(shellWord);
  const names = `${a} ${b}`;

  if (reason === 'probe') return step(`compare ${a} ${b}`, 'decide on the whole set');
  if (result.unchecked && reason !== 'holdout-contradicted')
    return step(askingCommand(names, plan), 'run the last checks');
  if (result.needsLabels || reason === 'review-open')
    return step(`review ${a} ${b}`, 'it asks only what the verdict needs');
  if (reason === 'scorer-contradicted') return step('view', 'see the replies, then mend the checks');
  if (isGate(plan) && !plan.saving && met) return step(`compare ${a} ${b}`, 'ask whether it is better');
  if (result.differencesOnly && !turnsOnRate(result) && !result.repeatsNeeded)
    return step('view', 'see the cases side by side');
  if (verdict === 'adopt') {
    return result.holdoutCases > 0 && !result.holdout && result.measured !== 'different-policies'
      ? step(`holdout confirm ${a} ${b}`, 'test it on the cases set aside, which allow five looks')
      : step(`explain ${b}`, 'see what is still wrong');
  }
  if (result.doubt) return step('audit', 'see whether the labels are to blame');
  return otherQuestion(result, names) ?? step(`explain ${b} --against ${a}`, 'see what changed');
}

/** The same comparison, asked in a way that could decide it. `sides` are the arguments that name it. */
function otherQuestion(result: ComparisonInContext, sides: string): NextStep | undefined {
  const { plan, exchangeRates, repeatsNeeded } = result;
  const again = askingCommand(sides, plan);
  if (turnsOnRate(result) && exchangeRates.candidate && !result.cause)
    return step(`${again} --exchange-rate N`, 'decide at what one error costs you');
  if (repeatsNeeded)
    return step(
      askingCommand(sides, { ...plan, fixed: true, repeats: repeatsNeeded }),
      'stored replies are reused',
    );
  return savingOf(result) > 0 ? step(`${again} --for cost`, 'ask whether it is as good') : undefined;
}
