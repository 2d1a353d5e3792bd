import js from '@eslint/js';
import typescript from 'typescript-eslint';

// Paths are from the repository's root, where `npm run lint` runs ESLint.
export default typescript.config(
  { ignores: ['**/dist', '**/node_modules', '**/target', '**/src/protocol.ts'] },
  js.configs.recommended,
  // These run inside Blockbench's page.
  { files: ['adapter/**/*.js', 'scenarios/**/*.js', 'bench/scripts/*.js'], languageOptions: { sourceType: 'script' } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
      '@typescript-eslint/no-floating-promises': [
        'error',
        { allowForKnownSafeCalls: [{ from: 'package', package: 'node:test', name: 'test' }] },
      ],
    },
  },
);
