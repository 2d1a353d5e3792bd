// The names of Blockbench's API that the plugin uses, read from its own declarations in src/blockbench.
import { fileURLToPath, URL } from 'node:url';
import ts from 'typescript';

const DECLARATIONS = fileURLToPath(new URL('../src/blockbench/api.ts', import.meta.url));

/** In a path, the step from a class to its instances. */
export const INSTANCE = 'prototype';

export function typeChecker(file) {
  const options = { strict: true, types: [], lib: ['lib.es2022.d.ts', 'lib.dom.d.ts'], target: ts.ScriptTarget.ES2022 };
  const program = ts.createProgram([file], { ...options, moduleResolution: ts.ModuleResolutionKind.Bundler });
  return { checker: program.getTypeChecker(), source: program.getSourceFile(file) };
}

const isOurs = (symbol) =>
  symbol.declarations?.every((node) => /\/src\/(blockbench\/|protocol\.ts)/.test(node.getSourceFile().fileName)) ??
  true;

/**
 * Each name has a `path` from the global object. It is `probeable` if it must be there as soon as the plugin loads,
 * which a plain value, an instance's field or an optional member need not be.
 */
export function usedNames() {
  const { checker, source } = typeChecker(DECLARATIONS);
  const globals = checker.getTypeAtLocation(source.statements.find((node) => node.name?.text === 'Globals'));
  const names = [];
  const classes = checker
    .getPropertiesOfType(globals)
    .flatMap((each) => instanceOf(checker.getTypeOfSymbol(each)) ?? []);
  const described = new Set(classes);

  function instanceOf(type) {
    return type.getConstructSignatures()[0]?.getReturnType();
  }

  function visit(type, path, probeable) {
    for (const member of checker.getPropertiesOfType(type).filter(isOurs)) {
      const isField = path.includes(INSTANCE) && !(member.flags & ts.SymbolFlags.Method);
      const own = checker.getTypeOfSymbol(member);
      // Blockbench makes some plain values only when it first sets them.
      const isState = path.length > 0 && !(own.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
      const name = {
        path: [...path, member.name],
        probeable: probeable && !isField && !isState && !(member.flags & ts.SymbolFlags.Optional),
      };
      names.push(name);
      const instance = instanceOf(own);
      if (instance) visit(instance, [...name.path, INSTANCE], name.probeable);
      const isRecord = own.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) && !checker.isArrayLikeType(own);
      if (!isRecord || described.has(own)) continue;
      described.add(own);
      visit(own, name.path, name.probeable);
    }
  }

  visit(globals, [], true);
  return names;
}
