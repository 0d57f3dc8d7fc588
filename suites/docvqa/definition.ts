import { defineSuite } from '../../src/run/suite.ts'

export default defineSuite({
  name: 'docvqa',
  traits: { graded: true, readsDataset: true, judgesReplies: true },
  load: () => import('./index.ts'),
})
