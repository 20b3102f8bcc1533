// node v2.mjs ROOT [modern-only]
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { withFileTools } from './files.mjs';

serveStdio(() => withFileTools(new McpServer({ name: 'sdk-v2-files', version: '1.0.0' })), {
  legacy: process.argv[3] === 'modern-only' ? 'reject' : 'serve',
});
