import { bb } from './blockbench/api';
import { ID, TITLE, version } from './identity';
import { load } from './plugin';

let unload: (() => void) | undefined;

bb.BBPlugin.register(ID, {
  title: TITLE,
  author: 'minecraft-blockbench-mcp',
  description: 'Lets AI clients build Minecraft models in Blockbench, through the minecraft-blockbench-mcp adapter.',
  icon: 'smart_toy',
  version: version(),
  variant: 'desktop',
  min_version: '5.1.4',
  onload() {
    unload?.();
    unload = load();
  },
  onunload() {
    unload?.();
    unload = undefined;
  },
});
