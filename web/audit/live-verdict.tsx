import { verdictSentences } from '../../src/report/measure/verdict-words.ts';
import { amount, ERROR_NAMES } from '../../src/report/numbers.ts';
import { ERROR_KINDS } from '../../src/score/errors.ts';
import { useCall } from '../shell/use-call.tsx';
import { Badge } from '../ui/badge.tsx';
import { link } from '../ui/route.ts';
import { FromTo } from '../verdict/from-to.tsx';

/** The latest verdict, scored again from its stored replies whenever a label changes. */
export function LiveVerdict({ id }: { id: string }) {
  const assessment = useCall('verdict', { id }).data?.assessment;
  return (
    <div className="card live-verdict" role="status">
      {assessment && (
        <>
          <Badge outcome={assessment} />
          <a href={link('verdict')}>{verdictSentences(assessment)[0]}</a>
          {ERROR_KINDS.map((kind) => (
            <span className="live-figure" key={kind}>
              <span className="quiet small sentence-case">{ERROR_NAMES[kind]}</span>
              <FromTo from={amount(assessment.baseline[kind])} to={amount(assessment.candidate[kind])} />
            </span>
          ))}
        </>
      )}
    </div>
  );
}
