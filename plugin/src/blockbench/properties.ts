import { bb, type Deletable } from './api';

/** Our two additions to a .bbmodel. Each is written only where it is set. */
export function registerProperties(): Deletable[] {
  return [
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
