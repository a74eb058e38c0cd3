// Elements and the page's own words. Text only ever becomes a text node, so no title can be markup.
const root = document.documentElement;
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const directionOf = (language) => (data.right_to_left.includes(language) ? "rtl" : "ltr");
const setIn = (language) => ({ lang: language, dir: directionOf(language) });
const inLanguage = ([text, language]) => h("bdi", setIn(language), text);
const pageWords = (text) => inLanguage([text, root.lang]);
const inOwnLanguage = (names, wanted = root.lang) => names.find(([, language]) => language === wanted) ?? names[0];
const nameOf = (group, language) => inLanguage(inOwnLanguage(group.names, language));
const outletName = (outlet) => (outlet == null ? pageWords(say("unnamed")) : inLanguage(data.outlets[outlet]));
const tint = (topic) => ({ style: `--hue: ${topics.get(topic)?.hue ?? 0}` });

const number = (value) => (typeof value === "number" ? value.toLocaleString("en") : value);
const percent = (share) => (100 * share).toFixed(share > 0 && share < 0.095 ? 1 : 0);

function say(name, values = {}) {
  const phrase = data.words[root.lang][name];
  const form = Array.isArray(phrase) ? phrase[values.n === 1 ? 0 : 1] : phrase;
  return form.replace(/\{(\w+)\}/g, (_, key) => number(values[key]));
}

// Dates are on the digest's own clock, so they are read as UTC wherever the reader is.
const iso = (minutes) => new Date(minutes * 60000).toISOString();

function dayParts(minutes) {
  const date = new Date(minutes * 60000);
  return [date.getUTCDate(), data.words[root.lang].months[date.getUTCMonth()], date.getUTCFullYear()];
}

function days(first, last = first) {
  const [start, end] = [dayParts(first), dayParts(last)];
  while (start.length && start[start.length - 1] === end[start.length - 1]) start.pop();
  return start.length ? say("span", { first: start.join(" "), last: end.join(" ") }) : end.join(" ");
}

const moment = (minutes) => days(minutes) + (minutes % 1440 ? ` · ${iso(minutes).slice(11, 16)}` : "");

function address(path, query = {}) {
  const pairs = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== ""));
  return `#/${path}${String(pairs) && "?"}${pairs}`;
}

const link = (path, query, ...children) => h("a", { href: address(path, query) }, children);
const note = (name, values) => h("p.note", null, say(name, values));
const badge = (name) => h("span.badge", null, pageWords(say(name)));
const facts = (...items) =>
  present(items).length > 0 &&
  h(
    "p.facts",
    null,
    present(items).map((item) => h("span", null, item)),
  );

// A panel with nothing to show is left out, heading and all.
const panel = (title, ...content) =>
  present(content).length > 0 && h("section", null, h("h2.rubric", null, say(title)), content);
