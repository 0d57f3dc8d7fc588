/** The folder in which every agent is said to work. */
export const PROJECT = '/srv/app'
export const SESSION_ID = '0190a5c2-7e41-7b6d-9c3a-5f2e8d41b7a0'

export const ENVIRONMENT = `The working folder is ${PROJECT}. The shell is bash, on Linux.`
export const TITLE_RULES =
  'You name conversations. Give a title of at most five words for the one that follows, and nothing else.'

export function systemPromptFor(role: string): string {
  return (
    `You are ${role}. Do what the user asks with the tools that you have. ` +
    'Read a file before you change it, and never guess what a file holds or what a command prints. ' +
    'Keep your replies short.'
  )
}
