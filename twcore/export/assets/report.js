// Draws rankings that Python has made. Users' text only ever becomes textContent.
const byId = (id) => document.getElementById(id);
const { topics } = JSON.parse(byId("explorer").textContent);
const marks = [...byId("map").querySelectorAll(".role-mark > [aria-label]")];
const tagOf = (mark) => mark.getAttribute("aria-label").split(" · ")[0];

function element(name, properties, style = {}) {
  const made = Object.assign(document.createElement(name), properties);
  Object.assign(made.style, style);
  return made;
}

function draw() {
  const topic = topics[byId("topic").selectedIndex];
  const lambda = Number(byId("lambda").value);
  const ranking = topic.rankings[Math.round(lambda * (topic.rankings.length - 1))];
  const terms = ranking.map((position) => topic.terms[position]);
  const sizes = terms.flatMap(([, ...pair]) => pair);
  const low = Math.min(0, ...sizes);
  const percent = (size) => `${(100 * size) / (Math.max(0, ...sizes) - low || 1)}%`;
  const bar = (size) =>
    element("i", {}, { left: percent(Math.min(size, 0) - low), width: percent(Math.abs(size)) });
  const cells = terms.flatMap(([term, part, whole]) => {
    const track = element("div");
    track.append(bar(whole), bar(part));
    const digits = part < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 };
    const number = part.toLocaleString("en", digits);
    const size = element("span", { className: "faint", textContent: number });
    return [element("bdi", { textContent: term, title: term }), track, size];
  });
  byId("bars").replaceChildren(...cells);
  byId("bars").style.cssText = byId(`topic-${topic.id}`).style.cssText;
  byId("read").href = `#topic-${topic.id}`;
  byId("lambda-value").value = lambda.toFixed(2);
  for (const mark of marks) mark.classList.toggle("chosen", tagOf(mark) === topic.tag);
}

for (const mark of marks) {
  mark.onclick = () => {
    byId("topic").selectedIndex = topics.findIndex((topic) => topic.tag === tagOf(mark));
    draw();
  };
}
byId("topic").oninput = byId("lambda").oninput = draw;
draw();
