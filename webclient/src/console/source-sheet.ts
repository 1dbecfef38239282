import { button, html, setText } from "../common/dom";
import { keyedList } from "../common/list";
import { whileVisible } from "../common/wait";
import { call, explain, loadPicture } from "./api";
import type { Host } from "./host";
import { agreeTo, wholeScreenQuestion } from "./question";
import { noSource, type Source } from "./room";
import { Sheet } from "./sheet";

const refreshMs = 2000;

/** Returns the function that opens it. It opens by itself when nothing is shared. */
export function sourceSheet(host: Host): () => void {
  const [list, note] = [html("ul", "sources"), html("p", "quiet")];
  const sheet = new Sheet("wide", note, list);
  const pictures = new Map<string, HTMLImageElement>();
  let current = "";

  async function choose(source: Source) {
    if (source.whole_screen && !(await agreeTo(wholeScreenQuestion(source)))) return;
    if (await host.change("PUT", "/source", { id: source.id })) sheet.close();
  }

  const show = keyedList<Source>(
    list,
    ({ id }) => id,
    (first) => {
      const [picture, title, kind] = [html("img", { alt: "" }), html("span", "name"), html("small")];
      pictures.set(first.id, picture);
      const choice = button([html("span", "screen fresh", picture), title, kind], () => choose(first), "source");
      const update = (source: Source) => {
        setText(title, source.title);
        setText(kind, source.whole_screen ? "Everything on this screen" : "Only this, and its sound");
        kind.classList.toggle("exposing", source.whole_screen);
        choice.setAttribute("aria-current", String(source.id === current));
      };
      return { element: html("li", {}, choice), update };
    },
  );

  async function refresh() {
    let sources: Source[];
    try {
      sources = (await call<Source[] | null>("GET", "/sources")) ?? [];
    } catch (failure) {
      return setText(note, explain(failure));
    }
    if (!sheet.isOpen) return;
    show(sources);
    setText(
      note,
      sources.length > 0
        ? "Links and guests stay as they are. Start your game, and it appears here."
        : "This host has nothing else to share.",
    );
    // One at a time, which leaves the browser a connection for Freeze.
    for (const { id } of sources) {
      const picture = pictures.get(id);
      // A minimised window has no thumbnail.
      if (picture && sheet.isOpen)
        await loadPicture(picture, `/sources/${encodeURIComponent(id)}/thumbnail`).catch(() => {});
    }
  }

  const open = () => {
    sheet.open("Choose what to share");
    refresh();
  };
  sheet.onClose = () => {
    show([]);
    pictures.clear();
  };
  whileVisible(refreshMs, async () => (sheet.isOpen ? refresh() : undefined));
  host.watch(({ source }) => {
    if (source.id === noSource && current !== noSource) open();
    current = source.id;
  });
  return open;
}
