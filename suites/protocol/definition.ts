import { defineSuite } from '../../src/run/suite.ts'

export default defineSuite({
  name: 'protocol',
  traits: { needsTools: true, judgesReplies: true },
  load: () => import('./index.ts'),
})
