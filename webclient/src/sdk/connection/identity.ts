const storageKey = "passpad.guest";
const version = 1;

interface Saved {
  client?: string;
  /** The link that the token is for. */
  room?: string;
  token?: string;
  address?: string;
}

/** A function, because a browser that blocks storage throws as soon as it is named. */
export type OpenStorage = () => Pick<Storage, "getItem" | "setItem">;

export function randomID(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * Who this page is to a host. The client ID is the browser's. The token is the tab's, so that a reload is the same
 * guest and a second tab is not; a tab that closes leaves it for the next one.
 */
export class Identity {
  readonly client: string;
  token?: string;
  /** Where a hub found the room of a typed code. The code may be replaced, but this stays. */
  address?: string;

  constructor(
    private readonly room: string,
    private readonly tab: OpenStorage = () => sessionStorage,
    private readonly browser: OpenStorage = () => localStorage,
  ) {
    const [own, left] = [read(tab), read(browser)];
    this.client = own.client ?? left.client ?? randomID();
    const known = [own, left].find((saved) => saved.room === room && saved.token);
    this.address = known?.address;
    this.keep(known?.token);
    if (!left.token || left.token === this.token) write(browser, { client: this.client });
  }

  keep(token: string | undefined): void {
    this.token = token;
    write(this.tab, { client: this.client, room: this.room, token, address: this.address });
  }

  bequeath(): void {
    if (this.token) write(this.browser, read(this.tab));
  }
}

function read(open: OpenStorage): Saved {
  try {
    const saved = JSON.parse(open().getItem(storageKey) ?? "{}");
    const texts = Object.entries(saved).filter(([, value]) => typeof value === "string");
    return saved.version === version ? Object.fromEntries(texts) : {};
  } catch {
    return {};
  }
}

function write(open: OpenStorage, saved: Saved): void {
  try {
    open().setItem(storageKey, JSON.stringify({ version, ...saved }));
  } catch {
    // The page still survives a dropped link, though not a reload.
  }
}
