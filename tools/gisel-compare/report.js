// Adds the heat maps, the plots and the code to the page. Text from the report
// enters the document only as text nodes.
"use strict";

const colors = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555",
  "#6a3d9a", "#8c510a", "#7f9c00", "#e7298a", "#003c30"];
const maxListed = 500;
const byName = new Intl.Collator("en", { numeric: true }).compare;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A menu that calls `choose` with the chosen value, at once and at each change. */
function menu(title, choices, choose) {
  const names = Object.keys(choices);
  const select = html("select", { change: () => choose(choices[select.value]) },
    names.map((name) => html("option", {}, name)));
  choose(choices[names[0]]);
  return html("label", {}, `${title} `, select);
}

const compiled = (result) => result.outcome === "compiled";
const failed = (result) => !compiled(result) || ["wrong", "did-not-run"].includes(result.verdict);
const status = (result) =>
  compiled(result) ? result.verdict : `${result.outcome} (${result.stage})`;

// Who fails where

function heatCell(members, side, title, browser) {
  if (!members) return html("td", {});
  const failures = [...members].filter((entry) => failed(entry.results[side]));
  const share = failures.length / members.size;
  const kinds = [...new Set(failures.map((entry) => status(entry.results[side])))];
  const look = share === 0 ? { class: "clean" } : {
    style: `background: hsl(14 80% ${86 - 46 * share}%); color: ${share > 0.6 ? "#fff" : "#000"}`,
  };
  return html("td", look, html("button", {
    title: [`${title}: ${failures.length} of ${members.size} fail`, ...kinds].join("\n"),
    click: () => browser.narrow(title, [...members]),
  }, String(failures.length)));
}

function heatMaps(entries, sides, browser) {
  const panels = html("div", { class: "panels" });
  const draw = (columnOf) => {
    const rows = new Map();
    for (const entry of entries) {
      for (const operation of entry.operations) {
        const row = rows.get(operation.opcode) ?? new Map();
        const column = columnOf(operation);
        rows.set(operation.opcode, row.set(column, (row.get(column) ?? new Set()).add(entry)));
      }
    }
    const columns = [...new Set([...rows.values()].flatMap((row) => [...row.keys()]))].sort(byName);
    panels.replaceChildren(...sides.map((side) => html("div", {}, html("table", { class: "heat" },
      html("caption", {}, side),
      html("tr", {}, html("th", {}), columns.map((column) => html("th", {}, column))),
      [...rows.keys()].sort(byName).map((opcode) => html("tr", {}, html("th", {}, opcode),
        columns.map((column) =>
          heatCell(rows.get(opcode).get(column), side, `${opcode} ${column}`, browser))))))));
  };
  const length = ({ lanes }) => (lanes ? `v${lanes}` : "");
  return [
    html("h3", {}, "Who fails where"),
    html("p", {}, "A cell counts the functions that fail to compile or to give the right result, " +
      "and is darker as their share grows. A grid case is in the cell of its name. Any other " +
      "function is in the cell of each op that it holds, whether or not that op is at fault."),
    menu("Columns", {
      "element type": (operation) => operation.element,
      "vector length": (operation) => length(operation) || "scalar",
      "whole type": (operation) => length(operation) + operation.element,
    }, draw),
    panels,
  ];
}

// Time against size

/** Maps `values` to the pixels `from` to `to`, over whole powers of ten. */
function logScale(values, from, to) {
  const logs = values.map(Math.log10);
  const low = Math.floor(logs.reduce((a, b) => Math.min(a, b)));
  const high = Math.max(low + 1, Math.ceil(logs.reduce((a, b) => Math.max(a, b))));
  const scale = (value) => from + ((to - from) * (Math.log10(value) - low)) / (high - low);
  scale.ticks = Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`));
  return scale;
}

function plot(subjects, sides, key, title, browser) {
  const points = subjects.flatMap((subject) => sides
    .map((side, index) => ({ subject, side, index, time: subject.results[side][key] }))
    .filter(({ time }) => time?.median > 0 && subject.size > 0));
  if (!points.length) return html("p", {}, `${title}: not measured.`);
  const [left, right, top, bottom] = [55, 620, 25, 280];
  const x = logScale(points.map(({ subject }) => subject.size), left, right);
  const y = logScale(points.map(({ time }) => time.median), bottom, top);
  const label = (at, text, anchor) => svg("text", { ...at, "text-anchor": anchor }, String(text));
  return svg("svg", { viewBox: "0 0 640 320", role: "img", "aria-label": title },
    label({ x: left, y: 12 }, title, "start"),
    label({ x: (left + right) / 2, y: 314 }, "LLVM IR instructions", "middle"),
    x.ticks.flatMap((tick) => [
      svg("line", { x1: x(tick), x2: x(tick), y1: top, y2: bottom }),
      label({ x: x(tick), y: bottom + 15 }, tick, "middle")]),
    y.ticks.flatMap((tick) => [
      svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      label({ x: left - 6, y: y(tick) + 4 }, tick, "end")]),
    points.map(({ subject, side, index, time }) => svg("circle", {
      cx: x(subject.size), cy: y(time.median), r: 3, fill: colors[index % colors.length],
      click: () => browser.narrow(subject.label, subject.entries ?? [subject]),
    }, svg("title", {}, `${subject.label}\n${side}: ${time.median} ms, spread ${time.spread}`))));
}

function plots(files, functions, sides, browser) {
  const panels = html("div", { class: "panels" });
  const draw = (subjects) => panels.replaceChildren(
    plot(subjects, sides, "legalizer_ms", "Legalizer time, ms", browser),
    plot(subjects, sides, "total_ms", "Total time, ms", browser));
  return [
    html("h3", {}, "Time against size"),
    html("p", {}, menu("Points", { functions, files }, draw), sides.map((side, index) =>
      html("span", { style: `color: ${colors[index % colors.length]}` }, `\u25cf ${side}\u2003`))),
    panels,
  ];
}

// The ratios of all functions

/** For each of our sides and each peer, the functions that both compile. */
function findMatches(groups) {
  const matches = new Map();
  for (const { sides, files, folder } of groups) {
    const ours = sides.filter((side, index) => index === 0 || side.variant);
    for (const { name } of ours) {
      for (const peer of sides.filter((side) => !side.variant && side.name !== name)) {
        const title = `${name} over ${peer.name}`;
        matches.set(title, (matches.get(title) ?? []).concat(files.flatMap((file) =>
          file.functions.map((each) => ({
            label: `${folder}/${file.name}: ${each.name}`,
            results: [each.results[name], each.results[peer.name]],
          })))));
      }
    }
  }
  return [...matches];
}

function ratioPlot(matches, key) {
  const curves = matches.map(([, pairs]) => pairs.map(({ label, results }) => {
    const [ours, theirs] = results.map((result) => result[key]?.median ?? result[key]);
    return { label, power: Math.log2(ours / theirs) };
  }).filter(({ power }) => Number.isFinite(power)).sort((a, b) => a.power - b.power));
  const powers = curves.flat().map(({ power }) => power);
  if (!powers.length) return html("p", {}, "Not measured.");
  const low = Math.floor(2 * powers.reduce((a, b) => Math.min(a, b), -0.5)) / 2;
  const high = Math.ceil(2 * powers.reduce((a, b) => Math.max(a, b), 0.5)) / 2;
  const step = high - low > 4 ? 1 : 0.5;
  const [left, right, top, bottom] = [55, 620, 15, 280];
  const x = (share) => left + (right - left) * share;
  const y = (power) => bottom + ((top - bottom) * (power - low)) / (high - low);
  const label = (at, text, anchor) => svg("text", { ...at, "text-anchor": anchor }, text);
  const ticks = [];
  for (let power = Math.ceil(low / step) * step; power <= high; power += step) ticks.push(power);
  return svg("svg", { viewBox: "0 0 640 320", role: "img", "aria-label": "Ratios by function" },
    label({ x: x(0.5), y: 314 }, "functions, in the order of their ratio", "middle"),
    [0, 0.25, 0.5, 0.75, 1].map((share) =>
      label({ x: x(share), y: bottom + 15 }, `${100 * share}%`, "middle")),
    ticks.flatMap((power) => [
      svg("line", { x1: left, x2: right, y1: y(power), y2: y(power), class: power ? "" : "even" }),
      label({ x: left - 6, y: y(power) + 4 }, (2 ** power).toFixed(2), "end")]),
    curves.flatMap((curve, index) => {
      const color = colors[index % colors.length];
      const points = curve.flatMap(({ power }, place) =>
        [place, place + 1].map((edge) => `${x(edge / curve.length)},${y(power)}`));
      return [svg("polyline", { points: points.join(" "), stroke: color }),
        ...curve.slice(-1).map((worst) => svg("circle", { cx: right, cy: y(worst.power), r: 4, fill: color },
          svg("title", {}, worst.label)))];
    }));
}

function ratioPlots(groups) {
  const matches = findMatches(groups);
  const panel = html("div", {});
  const measures = {
    "final instructions": "final_instructions", VGPRs: "vgprs", SGPRs: "sgprs",
    "legalizer time": "legalizer_ms", "total time": "total_ms",
  };
  return [
    html("h3", {}, "Ratios by function"),
    html("p", {}, menu("Measure", measures, (key) => panel.replaceChildren(ratioPlot(matches, key))),
      matches.map(([title], index) =>
        html("span", { style: `color: ${colors[index % colors.length]}` }, `\u25cf ${title}\u2003`))),
    panel,
  ];
}

// The code

function describe(result) {
  const { outcome, verdict, check, code, ...figures } = result;
  const short = (number) => Number(number.toFixed(3));
  const parts = Object.entries(figures).map(([key, value]) => `${key.replace("_", " ")} ` +
    (value.samples ? `${short(value.median)} (spread ${short(value.spread)})` : short(value)));
  return [check ? `${verdict}: ${check}` : verdict, ...parts].join(" \u00b7 ");
}

function codeColumn(side, result) {
  return html("div", {}, html("h4", {}, side),
    html("p", {}, compiled(result) ? describe(result) : status(result)),
    compiled(result) ? html("pre", {}, result.code ?? "")
      : html("pre", { class: "failed" }, result.message));
}

/** A list of functions, and below it every side's code for the chosen one. */
function codeBrowser(entries, sides) {
  const list = html("div", { class: "list" });
  const count = html("span", {});
  const detail = html("div", {});
  const search = html("input", { type: "search", input: () => filter() });
  const onlyFailures = html("input", { type: "checkbox", change: () => filter() });

  const show = (entry) => detail.replaceChildren(
    html("h4", {}, entry.label + (entry.isolated ? " (isolated)" : "")),
    html("div", { class: "code" }, sides.map((side) => codeColumn(side, entry.results[side]))));
  const resultCell = (result) => html("td", failed(result) ? { class: "failed" } : {},
    (compiled(result) ? `${result.final_instructions ?? "?"} instructions, ` : "") + status(result));
  const draw = (title, members) => {
    count.textContent = `${title}: ${members.length} of ${entries.length} functions` +
      (members.length > maxListed ? `, of which the first ${maxListed} are listed` : "");
    list.replaceChildren(html("table", {},
      html("tr", {}, ["function", ...sides].map((name) => html("th", {}, name))),
      members.slice(0, maxListed).map((entry) => html("tr", {},
        html("td", {}, html("button", { click: () => show(entry) }, entry.label)),
        sides.map((side) => resultCell(entry.results[side]))))));
    if (members.length) show(members[0]);
    else detail.replaceChildren();
  };
  const filter = () => draw("Matching", entries.filter((entry) =>
    entry.label.includes(search.value) &&
    (!onlyFailures.checked || Object.values(entry.results).some(failed))));

  filter();
  const heading = html("h3", {}, "Code");
  return {
    nodes: [heading, html("p", {}, html("label", {}, "Name ", search),
      html("label", {}, onlyFailures, " only where a side fails"), count), list, detail],
    narrow(title, members) {
      draw(title, members);
      heading.scrollIntoView();
    },
  };
}

const report = JSON.parse(document.getElementById("data").textContent);
document.getElementById("overview").append(...ratioPlots(report.groups));
document.querySelectorAll("section.group").forEach((section, index) => {
  const group = report.groups[index];
  const sides = group.sides.map((side) => side.name);
  const files = group.files.map((file) => ({
    ...file,
    label: file.name,
    entries: file.functions.map((each) => ({ ...each, label: `${file.name}: ${each.name}` })),
  }));
  const entries = files.flatMap((file) => file.entries);
  const browser = codeBrowser(entries, sides);
  section.append(...heatMaps(entries, sides, browser), ...plots(files, entries, sides, browser),
    ...browser.nodes);
});
