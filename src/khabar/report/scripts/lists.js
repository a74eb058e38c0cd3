// The lists that several pages share.
const PAGE = 20;

// Nastaliq is slow to lay out, so a long list comes a few items at a time.
function paged(items, draw, { first = PAGE, list = h("ul.briefs") } = {}) {
  if (!items.length) return null;
  const more = h("button.button", {
    onclick: () =>
      show(2 * PAGE)
        .querySelector("a")
        ?.focus({ preventScroll: true }),
  });
  function show(count) {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + count).map(draw));
    const left = items.length - list.children.length;
    more.textContent = say("more", { n: Math.min(left, 2 * PAGE) });
    more.hidden = !left;
    return list.children[shown];
  }
  show(first);
  return [list, more];
}

function summaryOf(quotes) {
  if (!canUnpack || !quotes?.length) return null;
  const sentences = quotes.map(({ position, start, end, gap }) => [
    gap ? [h("span.gap", null, "[…]"), " "] : null,
    link(`article/${position}`, { from: start, to: end }, excerpt(articles[position].body, start, end)),
    " ",
  ]);
  return h("p.summary", setIn(articles[quotes[0].position].body_display_language), sentences);
}

function storyFacts(story) {
  const outlets = story.outlets.length;
  return facts(
    story.first_date != null && pageWords(days(story.first_date, story.last_date)),
    story.articles > 1 && pageWords(say("n_articles", { n: story.articles })),
    outlets > 1 ? pageWords(say("n_outlets", { n: outlets })) : story.outlets.map(outletName),
    story.first_outlets?.length === 1 &&
      h("bdi", setIn(root.lang), `${say("first")}: `, outletName(story.first_outlets[0])),
    story.trend && badge(story.trend),
  );
}

function headed(article, target, ...below) {
  const headline = h("h3", setIn(article.display_language), target);
  return h("li", { dir: directionOf(article.display_language) }, headline, below);
}

function storyItem(story, withSummary = false) {
  const head = articles[story.position];
  const target = link(`story/${story.story}`, {}, head.headline);
  return headed(head, target, storyFacts(story), withSummary && summaryOf(quotesOf.get(story.story)));
}

const storyList = (listed, first) => paged(listed, (story) => storyItem(story), { first });

const articleFacts = (article, withOutlet = true) =>
  facts(
    withOutlet && article.outlet != null && outletName(article.outlet),
    article.date != null && pageWords(moment(article.date)),
    article.copy > 0 && pageWords(say("copy")),
  );

const articleItem = (article, withOutlet = true) =>
  headed(article, link(`article/${article.index}`, {}, article.headline), articleFacts(article, withOutlet));

function barItem({ href, name, size, figure, topic, current }) {
  const bar = h("span", null, h("i", { style: `width: ${100 * size}%` }));
  const row = h("a", { href, "aria-current": current && "true" }, h("span", null, name), bar, h("small", null, figure));
  return h("li", tint(topic), row);
}
