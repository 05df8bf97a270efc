packages:
  - apps/*
  - packages/*
  - bench

allowBuilds: { "@prisma/engines": false, prisma: false, "@scarf/scarf": false, msgpackr-extract: false }
skills: { dirs: [] }
overrides: { "@nestjs/swagger>typescript:peer": "7.1.2" }

catalog:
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
  "@prisma/adapter-pg": ^7.10.1
  "@prisma/client": ^7.10.1
  "@types/cross-spawn": ^6.0.6
  "ajv": ^8.20.0
  "bullmq": ^6.9.0
  "commander": ^15.1.0
  "cross-spawn": ^7.0.6
  "eventsource-parser": ^4.1.3
  "fastest-levenshtein": ^1.0.16
  "fastify": 5.12.8
  "immutable": ^5.2.1
  "ioredis": ^6.2.0
  "js-yaml": ^5.6.1
  "jsonc-parser": ^3.3.1
  "lru-cache": ^11.6.6
  "pg": ^8.23.1
  "pino": ^10.4.0
  "re2js": ^2.10.0
  "reflect-metadata": ^0.2.2
  "rxjs": ^7.8.2
  "uuid": ^14.0.3
  "zod": ^4.6.7
