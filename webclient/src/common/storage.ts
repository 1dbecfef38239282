/** A function, because a browser that blocks storage throws as soon as it is named. */
export type OpenStorage = () => Pick<Storage, "getItem" | "setItem">;

/** One versioned record in a browser's storage. Storage is a convenience, so nothing here fails. */
export class Stored {
  constructor(
    private readonly open: OpenStorage,
    private readonly key: string,
    private readonly version: number,
  ) {}

  /** Empty if the record is missing, corrupt, of another version or out of reach. */
  read(): Record<string, unknown> {
    try {
      const { version, ...fields } = JSON.parse(this.open().getItem(this.key) ?? "{}");
      return version === this.version ? fields : {};
    } catch {
      return {};
    }
  }

  write(fields: object): void {
    try {
      this.open().setItem(this.key, JSON.stringify({ version: this.version, ...fields }));
    } catch {
      // What the page holds in memory lasts until a reload.
    }
  }
}
