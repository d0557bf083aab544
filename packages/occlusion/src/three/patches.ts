/** Changes to a program's objects that last for one render. */
export class Patches {
  private readonly steps: (() => unknown)[] = [];

  /** What the program itself assigns in the meantime stays. */
  set<T, K extends keyof T>(object: T, name: K, value: T[K]): void {
    const original = object[name];
    object[name] = value;
    // Deleting the property would make the object slow to use.
    this.steps.push(() => object[name] === value && (object[name] = original));
  }

  onUndo(step: () => unknown): void {
    this.steps.push(step);
  }

  undo(): void {
    while (this.steps.length) this.steps.pop()?.();
  }
}
