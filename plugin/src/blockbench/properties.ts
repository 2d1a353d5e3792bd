import { sideIn } from '../model/elements';
import { bb, type Deletable } from './api';

/** A Blockbench that knows Minecraft 26.3 has this itself. */
function shadeDirection(): Deletable[] {
  if ('shade_direction_override' in bb.Cube.properties) return [];
  return [
    new bb.Property(bb.Cube, 'string', 'shade_direction_override', {
      condition: (cube) => cube?.shade_direction_override,
      merge(cube, data) {
        if ('shade_direction_override' in data) cube.shade_direction_override = sideIn(data.shade_direction_override);
      },
    }),
  ];
}

/** Our additions to a .bbmodel. Each is written only where it is set. */
export function registerProperties(): Deletable[] {
  return [
    ...shadeDirection(),
    new bb.Property(bb.Cube, 'boolean', 'stand_in', {
      condition: (cube) => cube?.stand_in,
      merge(cube, data) {
        if (data.stand_in === true) cube.stand_in = true;
      },
    }),
    new bb.Property(bb.ModelProject, 'string', 'minecraft_version', {
      exposed: false,
      condition: (tab) => tab?.minecraft_version,
      merge(tab, data) {
        if (typeof data.minecraft_version === 'string') tab.minecraft_version = data.minecraft_version;
      },
    }),
  ];
}
