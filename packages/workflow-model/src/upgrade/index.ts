// An entry of its own, so that only an upgrade loads the YAML library that keeps comments.
export { encodeLike } from '../document/decode-text.ts';
export { type Upgrade, upgradeWorkflow } from './upgrade-workflow.ts';
