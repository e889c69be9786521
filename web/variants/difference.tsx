import type { Difference, DiffLine } from '../../src/server/variants-view.ts';
import type { Sides } from '../../src/verdict/pairs.ts';
import { Loaded, useCall } from '../shell/use-call.tsx';

export function DifferenceView({ names }: { names: Sides<string> }) {
  return (
    <Loaded answer={useCall('difference', names)}>
      {({ settings, texts, partial }) => (
        <>
          {texts.map((text) => (
            <TextDifference key={text.role} {...text} />
          ))}
          <div className="card">
            <table className="settings">
              <thead>
                <tr>
                  <th scope="col">Setting</th>
                  <th scope="col">{names.baseline}</th>
                  <th scope="col">{names.candidate}</th>
                </tr>
              </thead>
              <tbody>
                {settings.map(({ name, baseline = '–', candidate = '–' }) => (
                  <tr key={name} className={baseline === candidate ? 'quiet' : undefined}>
                    <td>{name}</td>
                    <td>{baseline}</td>
                    <td>{baseline === candidate ? 'the same' : <b>{candidate}</b>}</td>
                  </tr>
                ))}
              </tbody>
            </table>{' '}
          </div>
          {partial && (
            <p className="quiet small">
              Your own code may also differ in files that <code>dependsOn</code> does not name.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

function TextDifference({ role, files, lines }: Difference['texts'][number]) {
  const [added, removed] = ['+', '-'].map((wanted) => lines.filter(({ sign }) => sign === wanted).length);
  const differs = Boolean(added || removed);
  return (
    <details className="card diff" open={differs}>
      <summary>
        <b className="sentence-case">{role}</b>
        <span className="quiet small">
          {[...new Set([files.baseline ?? 'none', files.candidate ?? 'none'])].join(' → ')}
        </span>
        <span className="quiet small">{differs ? `${added} added, ${removed} removed` : 'the same'}</span>
      </summary>
      <div className="diff-lines">
        {lines.map((line, index) => (
          <Line key={index} {...line} />
        ))}
      </div>
    </details>
  );
}

function Line({ sign, pieces }: DiffLine) {
  const Tag = sign === '+' ? 'ins' : sign === '-' ? 'del' : 'div';
  return (
    <Tag>
      <span className="sign">{sign.replace('-', '−')}</span>
      <span>
        {pieces.map((piece, index) => (index % 2 && piece ? <mark key={index}>{piece}</mark> : piece))}
      </span>
    </Tag>
  );
}
