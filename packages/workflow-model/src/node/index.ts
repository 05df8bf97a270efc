export { type GuideFile, listGuideFiles, loadGuides, readGuideFile } from './guide-files.ts';
