import { bb, project } from '../blockbench/api';
import { Overrides } from '../blockbench/overrides';
import { reasonOf } from '../errors';
import { allNodes } from '../model/lookup';
import type { Finding, Severity } from '../protocol';

/** Looks only at the clip that the person has selected. */
const SELECTION_CHECK = 'unused_animators';
/** As in Blockbench's own list. */
const MAX_PER_CHECK = 100;

/** Runs Blockbench's built-in checks on copies, so that its validator panel stays as it is. */
function findings(): Finding[] {
  const builtIn = bb.Validator.checks.filter((check) => !check.plugin && check.id !== SELECTION_CHECK);
  return builtIn.flatMap((original) => {
    const check = Object.assign(Object.create(original) as typeof original, { errors: [], warnings: [] });
    const report = (severity: Severity, problems: { message: string }[]) =>
      problems.slice(0, MAX_PER_CHECK).map(({ message }) => ({ severity, message, check_id: check.id }));
    try {
      if (bb.Condition(check.condition)) check.run();
      return [...report('error', check.errors), ...report('warning', check.warnings)];
    } catch (cause) {
      return report('warning', [{ message: `The check failed to run: ${reasonOf(cause)}` }]);
    }
  });
}

export function runChecks(): Finding[] {
  return Overrides.during((overrides) => {
    // Findings then come in outliner order, whatever order the elements were made in.
    overrides.set(
      project(),
      'elements',
      allNodes().filter((node) => !(node instanceof bb.Group)),
    );
    return findings();
  });
}
