import { addAblate } from './ablate.ts';
import { addAudit } from './audit.ts';
import { addExplain } from './explain.ts';
import { addHistory } from './history.ts';

export const diagnoseCommands = [addExplain, addAudit, addHistory, addAblate];
