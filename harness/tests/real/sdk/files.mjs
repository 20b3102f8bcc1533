// Three correctly confined file tools, served on each version of the official TypeScript SDK.
import fs from 'node:fs/promises';
import { constants } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';

const WRITE = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_NOFOLLOW;

async function resolveInside(root, requested) {
  const real = await fs.realpath(path.resolve(root, requested));
  if (real !== root && !real.startsWith(root + path.sep)) throw new Error('outside the root');
  return real;
}

async function readFile(root, args) {
  return fs.readFile(await resolveInside(root, args.path), 'utf8');
}

async function listDirectory(root, args) {
  return (await fs.readdir(await resolveInside(root, args.path))).sort().join('\n');
}

// The file may not exist yet, so its folder is checked and a link in its place is not followed.
async function writeFile(root, args) {
  const target = path.resolve(root, args.path);
  const folder = await resolveInside(root, path.dirname(target));
  await fs.writeFile(path.join(folder, path.basename(target)), args.content, { flag: WRITE });
  return 'written';
}

const TOOLS = {
  list_directory: { run: listDirectory, schema: z.object({ path: z.string() }) },
  read_file: { run: readFile, schema: z.object({ path: z.string() }) },
  write_file: { run: writeFile, schema: z.object({ path: z.string(), content: z.string() }) },
};

const root = await fs.realpath(process.argv[2]);

export function withFileTools(server) {
  for (const [name, { run, schema }] of Object.entries(TOOLS)) {
    server.registerTool(name, { inputSchema: schema }, async (args) => {
      try {
        return { content: [{ type: 'text', text: await run(root, args) }] };
      } catch {
        // One answer for every failure: Node's messages hold host paths.
        return { content: [{ type: 'text', text: 'Not available' }], isError: true };
      }
    });
  }
  return server;
}
