// Fails if the plugin uses a name that a release of `blockbench-types` lacks. The release is the first argument.
//
// The package is fetched without its dependencies, which include Electron. It is GPL, and nothing is built from it.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';
import ts from 'typescript';
import { INSTANCE, typeChecker, usedNames } from './api-names.js';

const PINNED = '5.2.0';
/** The DOM has classes of these names too. */
const DECLARED_AS = { Animation: 'BBAnimation', Keyframe: 'BBKeyframe' };
const UNPUBLISHED = new URL('unpublished-names.txt', import.meta.url);

function fetchTypes(release) {
  if (!/^[\w.-]+$/.test(release)) throw new Error(`${release} is no release of blockbench-types.`);
  const cwd = fileURLToPath(new URL(`../node_modules/.cache/blockbench-types/${release}`, import.meta.url));
  const entry = join(cwd, 'package', 'index.d.ts');
  if (release === PINNED && existsSync(entry)) return entry;
  mkdirSync(cwd, { recursive: true });
  const archive = execSync(`npm pack --silent blockbench-types@${release}`, { cwd, encoding: 'utf8' });
  execFileSync('tar', ['-xzf', archive.trim()], { cwd });
  return entry;
}

/** Returns a test of whether the types at `entry` declare a path. */
function declaredIn(entry) {
  const { checker, source } = typeChecker(entry);
  const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const typeOf = (symbol) => symbol && checker.getNonNullableType(checker.getTypeOfSymbol(resolved(symbol)));
  const step = (type, key) =>
    key === INSTANCE
      ? (type.getConstructSignatures()[0]?.getReturnType() ?? typeOf(type.getProperty(key)))
      : (typeOf(type.getProperty(key)) ?? type.getStringIndexType());
  return ([first, ...rest]) => {
    const global = typeOf(checker.resolveName(DECLARED_AS[first] ?? first, source, ts.SymbolFlags.Value, false));
    return rest.reduce((type, key) => type && step(type, key), global) !== undefined;
  };
}

const release = process.argv[2] ?? PINNED;
const isDeclared = declaredIn(fetchTypes(release));
const used = usedNames();
// Of a name that is absent, the members are not listed too.
const absent = used.filter(({ path }) => !isDeclared(path) && (path.length === 1 || isDeclared(ownerOf(path))));
const absentNames = absent.map(({ path }) => path.join('.'));
const excused = readFileSync(UNPUBLISHED, 'utf8')
  .split(/\r?\n/)
  .filter((line) => line && !line.startsWith('#'));

function ownerOf(path) {
  return path.slice(0, path.at(-2) === INSTANCE ? -2 : -1);
}

const faults = [
  ...absentNames.filter((name) => !excused.includes(name)).map((name) => `blockbench-types ${release} lacks ${name}.`),
  ...(release === PINNED ? excused : [])
    .filter((name) => !absentNames.includes(name))
    .map((name) => `${name} is published or no longer used. Remove it from scripts/unpublished-names.txt.`),
];
const declared = used.filter(({ path }) => isDeclared(path)).length;
process.stdout.write(
  `blockbench-types ${release} declares ${declared} of the ${used.length} names that the plugin uses.\n`,
);
for (const fault of faults) process.stderr.write(`${fault}\n`);
process.exitCode = faults.length > 0 ? 1 : 0;
