// The console's copy of the streamer's friends, and the calls that change them.
import { Observable, toast } from "../../common/ui";
import { explain, get } from "../api/http";
import { readerOf } from "../api/polling";
import type { Reach } from "../api/types";
import { store } from "../room-store";
import { copyOnceKnown } from "../widgets";

const refreshMs = 1000;

export interface Friend {
  id: string;
  name: string;
  url: string;
  /** The room's address has changed since the link was sent. */
  resend: boolean;
  here: boolean;
  banned: boolean;
}

interface Friends {
  friends: Friend[];
  let_in: boolean;
}

export const friends = new Observable<Friends | undefined>(undefined);

const { refresh, follow } = readerOf<Friends>("/friends", (read) => (friends.value = read));

export const followFriends = () => follow(refreshMs);

export const needsLink = ({ resend, here, banned }: Friend) => resend && !here && !banned;

export async function changeFriends(method: string, path: string, body?: unknown, done?: string): Promise<void> {
  await store.call(method, `/friends${path}`, body, done);
  await refresh();
}

/** Asks the host, because the list on show may be a second old, and have the room's last address. */
async function readWithLastingLink(id: string): Promise<Friend | undefined> {
  const { link } = await get<Reach>("/reach");
  if (link.via === "tunnel" && link.state === "starting") {
    toast("refused", "The internet link is not ready yet. Copy this again in half a minute.");
    return undefined;
  }
  return (await get<Friends>("/friends")).friends.find((friend) => friend.id === id);
}

export async function copyFriendLink({ id }: Friend): Promise<void> {
  const reading = readWithLastingLink(id).catch((failure) => void toast("refused", explain(failure)));
  const [copied, friend] = await Promise.all([copyOnceKnown(reading.then((read) => read?.url)), reading]);
  if (!friend) return;
  if (!copied)
    return toast("refused", "The browser would not copy it. Let this page use the clipboard, and try again.");
  toast("done", `${friend.name}’s link copied`);
  if (friend.resend) await changeFriends("PATCH", `/${id}`, { sent: true });
}

/** Makes a friend, and copies their link. It gives false if the host refuses. */
export async function addFriend(who: { name: string; guest?: string }): Promise<boolean> {
  const friend = await store.call<Friend>("POST", "/friends", who);
  if (!friend) return false;
  await Promise.all([copyFriendLink(friend), refresh(), store.refresh()]);
  return true;
}
