import { join } from 'node:path'

/** Files that other people wrote are not in the repository. Tests that need them skip without. */
export const SHARED_DATA = process.env.TEST_SHARED_DATA

export const sharedFile = (path) => join(SHARED_DATA ?? '', path)
