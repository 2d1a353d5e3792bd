/** Changes to Blockbench's state that last for one synchronous piece of work. */
export class Overrides {
  private readonly restorers: (() => void)[] = [];

  /** Runs `work`, then takes back its overrides, last first, also if it throws. */
  static during<T>(work: (overrides: Overrides) => T): T {
    const overrides = new Overrides();
    try {
      return work(overrides);
    } finally {
      for (const restore of overrides.restorers.reverse()) restore();
    }
  }

  set<T extends object, Key extends keyof T>(owner: T, key: Key, value: T[Key]): void {
    const before = owner[key];
    this.after(() => (owner[key] = before));
    owner[key] = value;
  }

  /** Hides a getter or method of the owner's class. */
  shadow<T extends object, Key extends keyof T>(owner: T, key: Key, value: T[Key]): void {
    Object.defineProperty(owner, key, { value, configurable: true });
    this.after(() => Reflect.deleteProperty(owner, key));
  }

  after(restore: () => void): void {
    this.restorers.push(restore);
  }
}
