import type { VerdictReport } from '../../src/report/verdict/write.ts';
import { count } from '../../src/text/phrases.ts';
import { termKey } from '../../src/text/term.ts';
import { mount } from '../ui/mount.tsx';
import { Command, Empty } from '../ui/notice.tsx';
import { useRoute } from '../ui/route.ts';
import type { Find } from '../ui/use-found.ts';
import { CaseDetail } from '../verdict/case-detail.tsx';
import { Verdict } from '../verdict/verdict.tsx';
import { Frame, reportData } from './frame.tsx';

const { view, details } = reportData<VerdictReport>();

function detail(id: string) {
  const caseView = details.find((each) => each.id === id);
  if (caseView) return <CaseDetail caseView={caseView} names={view} />;
  const text = `To stay small, this file has the ${count(details.length, 'case')} that changed most. The workbench has them all.`;
  return (
    <Empty icon="info" title="This case is not in the report" text={text}>
      <Command line="mihenk view" />
    </Empty>
  );
}

const find: Find = async (key) =>
  details.filter(({ items }) => items.some(({ name }) => termKey(name).includes(key))).map(({ id }) => id);

function Report() {
  return (
    <Frame>
      <Verdict view={view} params={useRoute().params} detail={detail} find={find} />
    </Frame>
  );
}

mount(<Report />);
