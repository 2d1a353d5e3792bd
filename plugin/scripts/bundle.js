// Builds the plugin's one file and the scenario runner's helper, or with --check fails if either is stale.
import { build } from 'esbuild';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';
import { usedNames } from './api-names.js';

const root = new URL('..', import.meta.url);
const { version } = JSON.parse(await readFile(new URL('package.json', root), 'utf8'));
const needed = usedNames().flatMap(({ path, probeable }) => (probeable ? path.join('.') : []));

async function bundle(file, { define, ...options }) {
  const target = new URL(`dist/${file}`, root);
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(root),
    bundle: true,
    format: 'iife',
    target: 'es2022',
    write: false,
    define: { PLUGIN_VERSION: JSON.stringify(version), ...define },
    // `setup` reads the version from this line.
    banner: { js: `// Minecraft Blockbench MCP ${version}. MIT licence. Built from plugin/src; do not edit.` },
    ...options,
  });
  const { text } = outputFiles[0];

  if (!process.argv.includes('--check')) {
    await mkdir(new URL('.', target), { recursive: true });
    await writeFile(target, text);
  } else if (text !== (await readFile(target, 'utf8'))) {
    process.stderr.write('plugin/dist is stale. Run: npm --prefix plugin run build\n');
    process.exitCode = 1;
  }
}

await bundle('minecraft_blockbench_mcp.js', {
  entryPoints: ['src/index.ts'],
  define: { NEEDED_NAMES: JSON.stringify(needed) },
});
await bundle('person_edit.js', { entryPoints: ['src/person-edit.ts'], globalName: 'personEdit' });
