#!/usr/bin/env node
// Starts the native executable. Where bypass-node.js has run, this file is a link to that executable.
/* global __dirname, console, process, require */
'use strict';

const { spawn } = require('node:child_process');
const { existsSync } = require('node:fs');
const { constants } = require('node:os');
const { join } = require('node:path');

const executable = join(__dirname, require('./executable.js'));
const parameters = process.argv.slice(2);

function fail(cause) {
  console.error(`minecraft-blockbench-mcp: ${cause}. Build it from source with \`cargo install\`.`);
  process.exit(1);
}

if (!existsSync(executable)) fail(`this package has no executable for ${process.platform}-${process.arch}`);

const child = spawn(executable, parameters, { stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
child.on('error', (error) => fail(error.message));
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
