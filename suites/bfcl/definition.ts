import { defineSuite } from '../../src/run/suite.ts'

export default defineSuite({
  name: 'bfcl',
  traits: { needsTools: true, graded: true, readsDataset: true, judgesReplies: true },
  load: () => import('./index.ts'),
})
