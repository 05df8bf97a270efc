packages:
  - apps/*
  - packages/*
  - bench

allowBuilds: { "@prisma/engines": false, prisma: false, "@scarf/scarf": false, msgpackr-extract: false }
skills: { dirs: [] }
overrides: { "@nestjs/swagger>typescript:peer": "7.1.2" }

catalog:
  "@ai-sdk/anthropic": ^4.0.119
  "@ai-sdk/google": ^4.0.137
  "@ai-sdk/openai": ^4.0.133
  "@ai-sdk/openai-compatible": ^3.0.103
  "@copilotkit/aimock": ^1.44.0
  "@fastify/static": ^10.0.0
  "@fastify/websocket": ^11.3.8
  "@modelcontextprotocol/client": ^2.6.0
  "@modelcontextprotocol/node": ^2.1.2
  "@modelcontextprotocol/sdk": ^1.32.3
  "@modelcontextprotocol/server": ^2.6.0
  "@modelcontextprotocol/server-filesystem": ^2026.8.31
  "@modelcontextprotocol/server-memory": ^2026.8.31
  "@nestjs/common": ^12.7.2
  "@nestjs/core": ^12.7.0
  "@nestjs/microservices": ^12.6.3
  "@nestjs/platform-fastify": ^12.6.3
  "@nestjs/swagger": ^12.1.3
  "@noble/hashes": ^2.5.1
  "@prisma/adapter-pg": ^7.10.1
  "@prisma/client": ^7.10.1
  "@types/cross-spawn": ^6.0.6
  "@types/ws": ^8.18.2
  "ai": ^7.1.5
  "ajv": ^8.20.0
  "bullmq": ^6.9.0
  "chokidar": ^6.0.1
  "commander": ^15.1.0
  "cross-spawn": ^7.0.6
  "eventsource-parser": ^4.1.3
  "fastest-levenshtein": ^1.0.16
  "fastify": 5.12.8
  "immutable": ^5.2.1
  "ioredis": ^6.2.0
  "ipaddr.js": ^2.5.0
  "jose": ^6.1.0
  "js-yaml": ^5.6.1
  "jsep": ^1.6.0
  "jsonc-parser": ^3.3.1
  "lru-cache": ^11.6.6
  "minisearch": ^7.2.0
  "pg": ^8.23.1
  "pino": ^10.4.0
  "rate-limiter-flexible": ^11.6.2
  "re2js": ^2.10.0
  "reflect-metadata": ^0.2.2
  "rxjs": ^7.8.2
  "undici": ^8.14.1
  "uuid": ^14.0.3
  "ws": ^8.23.4
  "zod": ^4.6.7
