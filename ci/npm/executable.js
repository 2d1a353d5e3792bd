/* global module, process, require */
'use strict';

const { join } = require('node:path');

const name = process.platform === 'win32' ? 'minecraft-blockbench-mcp.exe' : 'minecraft-blockbench-mcp';

/** The executable for this system, relative to the package. */
module.exports = join('native', `${process.platform}-${process.arch}`, name);
