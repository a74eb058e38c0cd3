// The report's tables, as rows that point to each other. The scripts are joined into one module, in page.py's order.
const data = JSON.parse(document.getElementById("data").textContent);

function rows(table) {
  if (!table) return [];
  const columns = Object.entries(table);
  return columns[0][1].map((_, index) => {
    const row = { index };
    for (const [name, column] of columns) row[name] = column[index];
    return row;
  });
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Tables point to an article by its position here. An address has its `index` in the digest, which never changes.
const articles = [];
const articlesByIndex = new Map();
const articlesOf = new Map();
const stories = new Map();
const quotesOf = new Map();
const disputesOf = new Map();
const affairs = new Map();
const sections = new Map();
const topics = new Map();
const subtopics = new Map();
let hasDates = false;

function takeArticle(article) {
  const known = articles[article.position];
  if (known) return Object.assign(known, article, { body: article.body ?? known.body });
  articles[article.position] = article;
  articlesByIndex.set(article.index, article);
  if (!articlesOf.has(article.story)) articlesOf.set(article.story, []);
  articlesOf.get(article.story).push(article);
}

function refill(map, items, key) {
  if (!items) return;
  map.clear();
  for (const item of items) map.set(item[key], item);
}

// A file has all its tables at once, and a server sends those of each page. Articles and stories add to the known ones.
function takeTables(tables) {
  Object.assign(data, tables);
  rows(tables.articles).forEach(takeArticle);
  for (const story of rows(tables.stories)) stories.set(story.story, story);
  groupBy(rows(tables.quotes), (quote) => quote.story).forEach((quotes, story) => quotesOf.set(story, quotes));
  groupBy(rows(tables.disputes), (side) => side.story).forEach((sides, story) => disputesOf.set(story, sides));
  refill(affairs, tables.affairs && rows(tables.affairs), "affair");
  refill(sections, tables.sections, "section");
  refill(topics, tables.topics?.map((topic, hue) => ({ ...topic, hue })), "topic");
  refill(subtopics, tables.subtopics, "subtopic");
  hasDates = data.periods?.length > 0;
}
takeTables(data);

// A stray date is shown beside its article, but puts nothing in order.
const trustedDate = (article) => (article.stray ? null : article.date);
const earliestFirst = (one, other) => (trustedDate(one) ?? Infinity) - (trustedDate(other) ?? Infinity) || 0;
const latestFirst = (one, other) => (trustedDate(other) ?? -Infinity) - (trustedDate(one) ?? -Infinity) || 0;

// Spans count code points, as Python does.
const excerpt = (text, start, end) => [...text].slice(start, end).join("");

// An address names a sentence by its length and checksum, so it is found wherever a later version of the text has it.
// `sentence_id` in addresses.py gives the same.
const checksum = (codes) => codes.reduce((sum, code) => (Math.imul(sum, 31) + code) >>> 0, 0);
const codesOf = (text) => Array.from(text, (letter) => letter.codePointAt(0));
const sentenceId = (text) => `${codesOf(text).length}-${checksum(codesOf(text))}`;

function spanOf(sentence, text) {
  const [length, sum] = sentence.split("-").map(Number);
  const codes = codesOf(text);
  for (let start = 0; length > 0 && start + length <= codes.length; start++)
    if (checksum(codes.slice(start, start + length)) === sum) return [start, start + length];
  return null;
}

// The texts are unpacked after the front page shows. Other pages wait for them.
const canUnpack = "DecompressionStream" in window;
const unpacked = (async () => {
  if (!canUnpack) return;
  await new Promise((resume) => setTimeout(resume));
  const letters = atob(document.getElementById("texts").textContent);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const lines = (await new Response(stream).text()).split("\n").filter(Boolean);
  lines.forEach((line, index) => (articles[index].body = JSON.parse(line).body));
})();

const began = (story) => story.first_date ?? -Infinity;
const firstBegun = (one, other) => began(one) - began(other) || one.story - other.story;
const STORY_ORDERS = {
  latest: (one, other) => other.last_date - one.last_date,
  first_begun: firstBegun,
  last_begun: (one, other) => firstBegun(other, one),
};

// One of `topic`, `subtopic`, `section` or `affair`, or else an `outlet` that is the `only` one in that column.
function isAmong(story, { subtopic, only, outlet, order, ...groups }) {
  if (subtopic != null) return articlesOf.get(story.story).some((article) => article.subtopic === subtopic);
  if (only) return story[only]?.length === 1 && story[only][0] === outlet;
  return Object.entries(groups).every(([level, id]) => story[level] === id);
}

const naming = (table, name) => rows(data[table]).filter((row) => row.name === name);

// All that a page must wait for. These answer from the file, and `khabar serve` puts its own in their place.
// A server's list has its full length, but only its first items: `load(end)` fetches those up to `end`.
const source = {
  open: async ({ name }) => name && unpacked,
  stories: async (wanted) =>
    [...stories.values()].filter((story) => isAmong(story, wanted)).sort(STORY_ORDERS[wanted.order] ?? (() => 0)),
  outliers: async () => articles.filter((article) => article.outlier > 0),
  search: async (asked, query) => findArticles(asked, query),
  choices: (name) => commonestFirst(name),
  headlines: () => articles.slice(0, rules.read_headlines).map((article) => article.headline),
  namingStories: async (name) => naming("naming_stories", name),
  namingArticles: async (name) => [...groupBy(naming("naming_sentences", name), (sentence) => sentence.row).values()],
};
