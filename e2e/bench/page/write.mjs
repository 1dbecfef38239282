// Rewrites the marked blocks of a Markdown page from saved results. A block opens with `<!-- figures: NAME... -->`
// and closes with `<!-- end -->`. A name is `headlines`, or one of TABLES. Tables that share a block are joined.
import { boldIfMissed, markdownRows, markdownTable, numberText } from "../figures.mjs";
import { headlines } from "./headlines.mjs";
import { commonOrigin } from "./origin.mjs";
import { TABLES } from "./tables.mjs";

const BLOCK = /(<!-- figures: (.*) -->\n)[\s\S]*?(<!-- end -->|(?=<!-- figures:)|$)/g;

const distinct = (values) => [...new Set(values)];
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const isShown = ({ isDetail, met }) => !isDetail || met === false;

const caption = (name, { title, runs }) =>
  `*${TABLES[name].title ?? title}* (\`${name}\`, ${runs === 1 ? "one run" : `${runs} runs`})`;

/** A row for each group, and a column for each name. A target that a column's figures share stands once, above them. */
function grid(figures) {
  const names = distinct(figures.map(({ name }) => name));
  const sharedTargets = names.map((name) => {
    const targets = distinct(figures.flatMap((each) => (each.name === name && each.target) || []));
    return targets.length === 1 ? targets[0] : "";
  });
  function cell(group, column) {
    const found = figures.find((each) => each.group === group && each.name === names[column]);
    if (!found) return "";
    const rivals = Object.values(found.rivals ?? {}).filter(Number.isFinite);
    return [
      boldIfMissed(numberText(found.value), found),
      ...rivals.map((value) => ` (${numberText(value)})`),
      found.target && !sharedTargets[column] ? `; target ${found.target}` : "",
    ].join("");
  }
  return markdownRows([
    ["", ...names.map(capitalised)],
    ...(sharedTargets.some(Boolean) ? [["Target", ...sharedTargets]] : []),
    ...distinct(figures.map(({ group }) => group)).map((group) => [group, ...names.map((_, i) => cell(group, i))]),
  ]);
}

/** A grid has no place for a detail, so those that missed get a list below it. */
function gridBlock(name, table) {
  const missedDetails = table.figures.filter((each) => each.isDetail && isShown(each));
  return [
    caption(name, table),
    grid(table.figures.filter(({ isDetail }) => !isDetail)),
    ...(missedDetails.length > 0 ? [markdownTable(missedDetails)] : []),
  ].join("\n\n");
}

function originLine(tables, { machine, commit, date }) {
  const judged = Object.values(tables).flatMap(({ figures }) => figures.filter(({ target }) => target));
  const stolen = Math.round(100 * Math.max(...Object.values(tables).map((table) => table.stolen)));
  return [
    `Measured on ${new Date(date).toISOString().slice(0, 10)} at commit \`${commit}\`, on ${machine},`,
    "which passpad shared with the game and the browser.",
    ...(stolen > 0 ? [`A hypervisor took up to ${stolen}% of their time.`] : []),
    `passpad met ${judged.filter(({ met }) => met).length} of ${judged.length} targets.`,
  ].join(" ");
}

/** `tables` holds the saved results by name. */
export function rewrite(page, tables) {
  const origin = commonOrigin(tables);
  if (page.search(BLOCK) < 0) throw new Error("a page has no <!-- figures: NAME --> block to write into");
  function block(names) {
    if (names[0] === "headlines") return `${headlines(tables)}\n\n${originLine(tables, origin)}`;
    const unknown = names.find((name) => !(name in tables));
    if (unknown !== undefined) throw new Error(`there is no table "${unknown}"`);
    if (TABLES[names[0]].isGrid) return gridBlock(names[0], tables[names[0]]);
    const rows = (name) => [caption(name, tables[name]), ...tables[name].figures.filter(isShown)];
    return markdownTable(names.flatMap(rows));
  }
  return page.replace(BLOCK, (_, opening, names, closing) => {
    if (!closing) throw new Error(`${opening.trim()} has no <!-- end -->`);
    return `${opening}${block(names.split(" "))}\n\n${closing}`;
  });
}
