// npm runs this for `npm pack` and for an install from git. So does pnpm, from inside the build that it would start.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) await import('./build.mjs');
