// One set of listeners serves every view on the page, including those a notebook adds later.
(() => {
  if (window.corefadaptChains) return;
  window.corefadaptChains = true;

  const mentionAt = (element) => element?.closest?.(".cv-mention");

  function chain(mention, id, sameSide) {
    const side = `[data-side="${mention.closest("[data-side]").dataset.side}"]`;
    const scope = sameSide ? side : `[data-side]:not(${side})`;
    return [...mention.closest(".chain-view").querySelectorAll(`${scope} [data-chain="${id}"]`)];
  }

  // Light the mention's chain, and the chain that the other side puts it in.
  function light(mention) {
    document.querySelectorAll(".cv-lit").forEach((lit) => lit.classList.remove("cv-lit"));
    if (!mention) return;
    const { chain: own, twin } = mention.dataset;
    for (const member of [...chain(mention, own, true), ...chain(mention, twin, false)]) {
      member.classList.add("cv-lit");
    }
  }

  document.addEventListener("mouseover", (event) =>
    light(mentionAt(event.target) ?? mentionAt(document.activeElement)));
  document.addEventListener("focusin", (event) => light(mentionAt(event.target)));
  document.addEventListener("focusout", () => light(null));
  document.addEventListener("keydown", (event) => {
    const mention = mentionAt(event.target);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!mention || !step || event.altKey || event.metaKey) return;
    const stops = chain(mention, mention.dataset.chain, true).filter((m) => m.tabIndex === 0);
    stops[stops.indexOf(mention) + step]?.focus();
    // The book would otherwise turn the page.
    event.preventDefault();
    event.stopPropagation();
  }, true);
})();
