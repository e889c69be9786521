import { addAudit } from './audit.ts';
import { addHistory } from './history.ts';

export const diagnoseCommands = [addAudit, addHistory];
