import type { CodingTask } from './task.ts'
import { ACROSS_FILES } from './tasks/across-files.ts'
import { EARLIER_WORK } from './tasks/earlier-work.ts'
import { EXACT_EDITS } from './tasks/exact-edits.ts'
import { LOGS } from './tasks/logs.ts'
import { RECOVERY } from './tasks/recovery.ts'
import { WHOLE_FILES } from './tasks/whole-files.ts'

export type ListedTask = CodingTask & { category: string }

export const TASKS: ListedTask[] = Object.entries({
  'Exact edits': EXACT_EDITS,
  'Whole files': WHOLE_FILES,
  Logs: LOGS,
  'Across files': ACROSS_FILES,
  'Staying on course': RECOVERY,
  'Earlier work': EARLIER_WORK,
}).flatMap(([category, tasks]) => tasks.map((task) => ({ ...task, category })))
