// Builds the plugin's one file, or with --check fails if the committed one is stale.
import { build } from 'esbuild';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

const root = new URL('..', import.meta.url);
const bundle = new URL('dist/minecraft_blockbench_mcp.js', root);
const { version } = JSON.parse(await readFile(new URL('package.json', root), 'utf8'));

const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ['src/index.ts'],
  bundle: true,
  format: 'iife',
  target: 'es2022',
  write: false,
  define: { PLUGIN_VERSION: JSON.stringify(version) },
  // `setup` reads the version from this line.
  banner: { js: `// Minecraft Blockbench MCP ${version}. MIT licence. Built from plugin/src; do not edit.` },
});
const { text } = outputFiles[0];

if (!process.argv.includes('--check')) {
  await mkdir(new URL('.', bundle), { recursive: true });
  await writeFile(bundle, text);
} else if (text !== (await readFile(bundle, 'utf8'))) {
  process.stderr.write('plugin/dist is stale. Run: npm --prefix plugin run build\n');
  process.exitCode = 1;
}
