import { defineSuite } from '../../src/run/suite.ts'

export default defineSuite({
  name: 'mmlu',
  traits: { graded: true, readsDataset: true, judgesReplies: true },
  load: () => import('./index.ts'),
})
