export { type ConnectorOptions, Connectors, createConnectors } from './connectors.ts';
export { createDirectPoster, createPoster } from './deliveries/poster.ts';
export { sendMail } from './deliveries/send-mail.ts';
export { SlackApi } from './deliveries/slack-api.ts';
export { resolveServer, variablesOf } from './inline/resolve-server.ts';
export { Intake, SMALL_MESSAGE_BYTES } from './intake.ts';
export { checkDefaultModel } from './models/choose-model.ts';
export { receivedKey } from './received-key.ts';
export { isInAnyWorkspace } from './workspace/workspace.ts';
