// `belay/workflow-model/node`
export * from '@belay/workflow-model/node';
