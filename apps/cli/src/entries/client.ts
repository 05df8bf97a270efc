// `belay/client`
export * from '@belay/client';
