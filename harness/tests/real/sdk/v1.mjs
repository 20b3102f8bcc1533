#!/usr/bin/env node
// node v1.mjs ROOT
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { withFileTools } from './files.mjs';

const server = withFileTools(new McpServer({ name: 'sdk-v1-files', version: '1.0.0' }));
await server.connect(new StdioServerTransport());
