// Makes the command a link to the native executable, so that no Node process starts or stays with it.
/* global process, require */
'use strict';

const { existsSync, renameSync, symlinkSync } = require('node:fs');

const executable = require('./executable.js');

// Windows and other package managers wrap the command in a script that calls Node.
const isLinked = process.platform !== 'win32' && process.env.npm_config_user_agent?.startsWith('npm/');

if (isLinked && existsSync(executable)) {
  try {
    symlinkSync(executable, 'launch.link');
    renameSync('launch.link', 'launch.js');
  } catch {
    // launch.js does the same job, only slower.
  }
}
