let button = null; // of the entity that is lit
let chain = [];
let place = -1;

function light(target) {
  for (const element of [...chain, button]) element?.classList.remove("lit", "here");
  [button, chain, place] = [null, [], -1];
  if (!target) return;
  const section = target.closest("section");
  const own = `[data-e="${target.dataset.e}"]`;
  button = section.querySelector(`button${own}`);
  chain = [...section.querySelectorAll(`span${own}`)];
  for (const element of [...chain, button]) element.classList.add("lit");
  if (target === button) go(0);
  else go(chain.indexOf(target));
}

function go(next) {
  if (!chain.length) return;
  chain[place]?.classList.remove("here");
  place = (next + chain.length) % chain.length;
  chain[place].classList.add("here");
  const { top, bottom } = chain[place].getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) chain[place].scrollIntoView({ block: "center" });
}

function step(by) {
  const buttons = [...document.querySelectorAll("nav button")];
  const next = buttons.at(button ? (buttons.indexOf(button) + by) % buttons.length : 0);
  next?.focus();
  light(next);
}

addEventListener("click", (event) => light(event.target.closest("[data-e]")));
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const actions = {
    n: () => go(place + 1),
    p: () => go(place - 1),
    j: () => step(1),
    k: () => step(-1),
    Escape: () => light(null),
  };
  actions[event.key]?.();
});
