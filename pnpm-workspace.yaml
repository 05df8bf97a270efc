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
  "@axe-core/playwright": ^4.14.1
  "@copilotkit/aimock": ^1.44.0
  "@dagrejs/dagre": ^3.1.5
  "@fastify/static": ^10.0.0
  "@fastify/websocket": ^11.3.8
  "@fontsource-variable/inter": ^5.3.2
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
  "@tailwindcss/vite": ^4.3.5
  "@tanstack/react-query": ^5.108.0
  "@types/cross-spawn": ^6.0.6
  "@types/react": ^19.3.0
  "@types/react-dom": ^19.3.0
  "@types/ws": ^8.18.2
  "@xyflow/react": ^13.1.0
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
  "lucide-react": ^1.90.0
  "minisearch": ^7.2.0
  "pg": ^8.23.1
  "pino": ^10.4.0
  "playwright-core": ^1.66.0
  "rate-limiter-flexible": ^11.6.2
  "re2js": ^2.10.0
  "react": ^19.3.1
  "react-dom": ^19.3.1
  "react-router": ^8.5.0
  "reflect-metadata": ^0.2.2
  "rxjs": ^7.8.2
  "tailwind-merge": ^3.7.0
  "tailwindcss": ^4.3.5
  "undici": ^8.14.1
  "uuid": ^14.0.3
  "vite": ^8.4.0
  "ws": ^8.23.4
  "yaml": ^2.9.1
  "zod": ^4.6.7
