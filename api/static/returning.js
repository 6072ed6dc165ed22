// The links to sign in and up lead back to the address as it is now: a replay and a search change
// it without loading a page.

function pointBack({ target }) {
  const link = target.closest?.("a[href*='next=']");
  if (link?.origin !== location.origin) return;
  const address = new URL(link.href);
  if (new URL(address.searchParams.get("next"), location).pathname !== location.pathname) return;
  address.searchParams.set("next", location.pathname + location.search + location.hash);
  link.href = address;
}

for (const event of ["click", "auxclick", "contextmenu"])
  document.addEventListener(event, pointBack);
